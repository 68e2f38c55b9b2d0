// Run by tests/cli/pages.bats, in an empty folder and with throng on PATH.
'use strict';

const {browser, test} = require('./support');

require('./replay');
require('./report');
test('the browser closes', () => browser.close());
