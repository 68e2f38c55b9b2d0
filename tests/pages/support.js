// What the tests of both pages share: one browser, and the program under test.
'use strict';

const assert = require('assert').strict;
const {execFileSync} = require('child_process');
const nodeTest = require('node:test');
const {Browser} = require('./browser');

const MARKUP = '</script><img src=x onerror=console.error(1)><!--&amp;"';
const browser = new Browser();

const throng = (...words) => execFileSync('throng', words, {encoding: 'utf8', stdio: 'pipe'});

// Every test also fails on anything in the console, and on any request.
const test = (name, body) => nodeTest.test(name, async () => {
    await body();
    assert.deepEqual(browser.faults.splice(0), []);
});

// How many pixels of a canvas are close to a colour such as #4c9bff.
const pixelsOf = (selector, ink) => browser.value(`(canvas => {
    const [r, g, b] = [1, 3, 5].map(at => parseInt('${ink}'.substr(at, 2), 16));
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const bytes = copy.getImageData(0, 0, canvas.width, canvas.height).data;
    let found = 0;
    for (let i = 0; i < bytes.length; i += 4) {
        found += bytes[i + 3] > 60 && Math.hypot(bytes[i] - r, bytes[i + 1] - g, bytes[i + 2] - b) < 8;
    }
    return found;
})(document.querySelector('${selector}'))`);

async function assertFitsItsScreen(screen) {
    assert.equal(await browser.value('document.documentElement.scrollWidth'), screen.width);
}

module.exports = {MARKUP, assert, assertFitsItsScreen, browser, pixelsOf, test, throng};
