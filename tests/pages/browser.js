// Headless Chromium, driven over its DevTools pipe, so that the tests need only Node itself.
'use strict';

const {spawn} = require('child_process');
const {once} = require('events');
const fs = require('fs');
const os = require('os');
const path = require('path');
const {pathToFileURL} = require('url');

const FLAGS = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
               '--disable-background-networking', '--disable-component-update', '--disable-extensions',
               '--disable-software-rasterizer', '--disable-site-isolation-trials',
               '--disable-features=BackForwardCache,RenderDocument', '--disable-dev-shm-usage',
               '--hide-scrollbars', '--remote-debugging-pipe'];
const DESKTOP = {width: 1200, height: 750, deviceScaleFactor: 1, mobile: false};
const PHONE = {width: 390, height: 760, deviceScaleFactor: 2, mobile: true};

// The headless shell is the quicker to start.
function findChromium() {
    const isOnPath = name => process.env.PATH.split(':').some(folder => fs.existsSync(path.join(folder, name)));
    return ['chromium-headless-shell', 'chromium', 'chromium-browser'].find(isOnPath) || 'chromium';
}

class Browser {
    constructor() {
        this.profile = fs.mkdtempSync(path.join(os.tmpdir(), 'throng-chromium-'));
        // Chromium does not start as root with its sandbox on.
        const sandbox = process.getuid() === 0 ? ['--no-sandbox'] : [];
        const flags = [...FLAGS, ...sandbox, `--user-data-dir=${this.profile}`];
        this.process = spawn(process.env.CHROMIUM || findChromium(), [...flags, 'about:blank'],
                             {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
        Object.assign(this, {calls: new Map(), lastCall: 0, faults: []});
        this.ended = once(this.process, 'exit');
        this.process.on('exit', () => this.calls.forEach(({reject}) => reject(new Error('Chromium ended'))));
        let unread = '';
        this.process.stdio[4].setEncoding('utf8').on('data', text => {
            const messages = (unread + text).split('\0');
            unread = messages.pop();
            messages.forEach(message => this.receive(JSON.parse(message)));
        });
    }

    receive({id, result, error, method, params}) {
        if (id) {
            const {resolve, reject} = this.calls.get(id);
            this.calls.delete(id);
            (error ? reject : resolve)(error ? new Error(error.message) : result);
        } else if (method === 'Page.loadEventFired' && this.loaded) {
            this.loaded();
        } else if (['Runtime.exceptionThrown', 'Runtime.consoleAPICalled', 'Log.entryAdded', 'Network.loadingFailed']
            .includes(method) || (method === 'Network.requestWillBeSent' && params.request.url !== this.url)) {
            this.faults.push(`${method} ${JSON.stringify(params)}`);
        }
    }

    send(method, params = {}) {
        const id = ++this.lastCall;
        this.process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.session})}\0`);
        return new Promise((resolve, reject) => this.calls.set(id, {resolve, reject}));
    }

    // With `still`, the page is told that its reader wants no motion, and a replay starts paused.
    async open(file, {screen = DESKTOP, still = true, scheme = 'light'} = {}) {
        if (!this.session) {
            const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
            this.session = (await this.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
            await Promise.all(['Page', 'Runtime', 'Log', 'Network'].map(domain => this.send(`${domain}.enable`)));
        }
        await this.send('Emulation.setDeviceMetricsOverride', screen);
        await this.send('Emulation.setTouchEmulationEnabled', {enabled: screen.mobile});
        await this.send('Emulation.setEmulatedMedia', {features: [
            {name: 'prefers-reduced-motion', value: still ? 'reduce' : 'no-preference'},
            {name: 'prefers-color-scheme', value: scheme}]});
        this.url = pathToFileURL(file).href;
        const loaded = new Promise(resolve => (this.loaded = resolve));
        await this.send('Page.navigate', {url: this.url});
        await loaded;
    }

    // The value of an expression in the page, once it has drawn what it was asked to.
    async value(expression) {
        const {result, exceptionDetails} = await this.send('Runtime.evaluate', {
            expression: `new Promise(requestAnimationFrame).then(() => (${expression}))`,
            awaitPromise: true,
            returnByValue: true,
        });
        if (exceptionDetails) {
            throw new Error([`${expression}: ${result.description}`, ...this.faults].join('\n'));
        }
        return result.value;
    }

    text(selector) {
        return this.value(`[...document.querySelectorAll('${selector}')].map(node => node.textContent).join('|')`);
    }

    // A point of an element, by shares of its width and height.
    pointOf(selector, across = 0.5, down = 0.5) {
        return this.value(`(box => ({x: box.x + ${across} * box.width, y: box.y + ${down} * box.height}))(
                               document.querySelector('${selector}').getBoundingClientRect())`);
    }

    async drag(from, to) {
        for (const [type, at] of [['mousePressed', from], ['mouseMoved', to], ['mouseReleased', to]]) {
            await this.send('Input.dispatchMouseEvent', {type, ...at, button: 'left', clickCount: 1});
        }
    }

    async click(target) {
        const at = typeof target === 'string' ? await this.pointOf(target) : target;
        await this.drag(at, at);
    }

    // Fingers come down at the first list of points, move through the others, and lift.
    async touch(...poses) {
        for (const [i, points] of [...poses, []].entries()) {
            await this.send('Input.dispatchTouchEvent', {
                type: i === 0 ? 'touchStart' : points.length ? 'touchMove' : 'touchEnd',
                touchPoints: points.map((point, id) => ({...point, id})),
            });
        }
    }

    async press(...keys) {
        for (const key of keys) {
            const typed = key === 'Enter' ? {text: '\r', windowsVirtualKeyCode: 13} : key.length === 1 && {text: key};
            await this.send('Input.dispatchKeyEvent', {type: 'keyDown', key, ...typed});
            await this.send('Input.dispatchKeyEvent', {type: 'keyUp', key});
        }
    }

    async close() {
        this.process.stdio[3].end();
        await this.ended;
        fs.rmSync(this.profile, {recursive: true, force: true, maxRetries: 5});
    }
}

module.exports = {Browser, DESKTOP, PHONE};
