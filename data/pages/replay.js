// Playing, the camera, and what the mouse, fingers and keys do.
/* global agentsAt, byId, camera, count, data, drawAgents, drawGround, recording, packStride, scenery, showCard,
   showHeading, showLegend, showScale, sizeOf */

const LAST = recording.length - 1;
const ZOOM_STEP = 1.5;
const PAN_PIXELS = 80;
const PICK_PIXELS = 22;
const DRAG_PIXELS = 5;
// At the start, half of an agent is at least this many pixels long.
const LEGIBLE = {walker: 4, car: 9, mover: 5};

const player = {position: 0, playing: false, lastTick: null, picked: null, waiting: false, ground: ''};
const shown = showLegend(redraw);
const view = byId('view');

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const isShown = ({pack}) => !shown.few || pack % packStride === 0 || (player.picked && player.picked.pack === pack);
const agentsNow = () => agentsAt(player.position).filter(isShown);
const clockText = ({step, time}) => `step ${count(step)} · ${time.toFixed(data.dt < 0.099 ? 2 : 1)} s`;
const pickedNow = () => player.picked && agentsNow().find(agent => agent.key === player.picked.key);

function advance(now) {
    let seconds = player.lastTick === null ? 0 : Math.min(now - player.lastTick, 250) / 1000 * byId('speed').value;
    player.lastTick = now;
    while (seconds > 0 && player.position < LAST) {
        const index = Math.floor(player.position), gap = recording[index + 1].time - recording[index].time;
        const left = (index + 1 - player.position) * gap;
        player.position = Math.min(player.position + seconds / gap, index + 1);
        seconds -= left;
    }
    if (player.position === LAST) {
        play(false);
    }
}

function render(now) {
    player.waiting = false;
    if (player.playing) {
        advance(now);
        redraw();
    }
    const index = Math.floor(player.position), frame = recording[index], picked = pickedNow();
    if (picked && byId('follow').checked) {
        Object.assign(camera, {x: picked.x, y: picked.y});
    }
    const ground = JSON.stringify([camera, shown, window.devicePixelRatio]);
    if (ground !== player.ground) {
        player.ground = ground;
        drawGround(shown);
        showScale();
    }
    drawAgents(agentsNow(), picked, frame.reach, shown);
    showCard(player.picked, picked);
    byId('scrub').value = index;
    byId('clock').textContent = clockText(frame);
}

function redraw() {
    if (!player.waiting) {
        player.waiting = true;
        requestAnimationFrame(render);
    }
}

function play(playing) {
    if (playing && player.position === LAST) {
        player.position = 0;
    }
    Object.assign(player, {playing, lastTick: null});
    byId('play').textContent = playing ? 'Pause' : 'Play';
    redraw();
}

function seek(index) {
    player.position = clamp(index, 0, LAST);
    play(false);
}

// Of the crop; or of the scenery, and of the agents at several times.
function extent() {
    const reach = recording[0].reach, box = {x1: Infinity, y1: Infinity, x2: -Infinity, y2: -Infinity};
    if (reach < Infinity) {
        return {x1: -reach, y1: -reach, x2: reach, y2: reach};
    }
    const cover = (x, y, size) => Object.assign(box, {x1: Math.min(box.x1, x - size), x2: Math.max(box.x2, x + size),
                                                      y1: Math.min(box.y1, y - size), y2: Math.max(box.y2, y + size)});
    for (const shape of Object.values(scenery).flat()) {
        cover(shape.x1, shape.y1, shape.size);
        cover(shape.x2, shape.y2, shape.size);
    }
    for (let eighth = 0; eighth <= 8; eighth++) {
        agentsAt(Math.round(LAST * eighth / 8)).forEach(agent => cover(agent.x, agent.y, 4 * sizeOf(agent)));
    }
    return box.x1 < box.x2 || box.y1 < box.y2 ? box : {x1: -5, y1: -5, x2: 5, y2: 5};
}

const whole = extent();
const fittingScale = () =>
    0.94 * Math.min(camera.width / (whole.x2 - whole.x1), camera.height / (whole.y2 - whole.y1));

function lookAt(x, y) {
    byId('follow').checked = false;
    Object.assign(camera, {x, y});
    redraw();
}

function fit() {
    camera.scale = fittingScale();
    lookAt((whole.x1 + whole.x2) / 2, (whole.y1 + whole.y2) / 2);
}

// Where everything would be too small to read, it starts close to the busiest place.
function frameTheStart() {
    fit();
    const agents = agentsNow();
    const legible = Math.max(...data.kinds.map(({name}) => agents.find(agent => agent.kind === name))
                                 .filter(Boolean).map(agent => LEGIBLE[agent.kind] / sizeOf(agent)));
    if (legible < 1.7 * camera.scale) {
        return;
    }
    camera.scale = data.car ? Math.min(legible, 8) : legible;
    const near = Math.min(camera.width, camera.height) / 2 / camera.scale;
    const company = ({x, y}) => agents.filter(other => Math.hypot(other.x - x, other.y - y) < near).length;
    const [best] = agents.filter((_, i) => i % Math.ceil(agents.length / 100) === 0)
        .map(agent => ({agent, company: company(agent)})).sort((a, b) => b.company - a.company);
    const within = (value, least, most, half) =>
        most - least > 2 * half ? clamp(value, least + half, most - half) : (least + most) / 2;
    lookAt(within(best.agent.x, whole.x1, whole.x2, camera.width / 2 / camera.scale),
           within(best.agent.y, whole.y1, whole.y2, camera.height / 2 / camera.scale));
}

const pan = (right, down) => lookAt(camera.x + right / camera.scale, camera.y - down / camera.scale);

// A pointer's place, in pixels right of and below the middle.
function offsetOf(event) {
    const {left, top} = view.getBoundingClientRect();
    return {x: event.clientX - left - camera.width / 2, y: event.clientY - top - camera.height / 2};
}

// What is under `offset` stays there.
function zoom(factor, offset = {x: 0, y: 0}) {
    const scale = clamp(camera.scale * factor, fittingScale() / 4, Math.max(400, fittingScale()));
    const shift = 1 / camera.scale - 1 / scale;
    Object.assign(camera, {scale, x: camera.x + offset.x * shift, y: camera.y - offset.y * shift});
    redraw();
}

function pick(agent) {
    player.picked = agent;
    redraw();
}

function pickNear(offset, mostPixels) {
    const x = camera.x + offset.x / camera.scale, y = camera.y - offset.y / camera.scale;
    let nearest = null, least = mostPixels / camera.scale;
    for (const agent of agentsNow()) {
        const gap = Math.hypot(agent.x - x, agent.y - y) - sizeOf(agent);
        [nearest, least] = gap < least ? [agent, gap] : [nearest, least];
    }
    pick(nearest);
}

function pickAndShow(agent) {
    if (agent) {
        Object.assign(camera, {x: agent.x, y: agent.y});
        pick(agent);
    }
}

function pickNext(onward) {
    const agents = agentsNow(), at = agents.indexOf(pickedNow());
    pickAndShow(agents[at < 0 ? 0 : (at + onward + agents.length) % agents.length]);
}

// "12", or where the kinds share ids, "car 12".
function pickTyped() {
    const input = byId('find'), [, word, id] = /^\s*([a-z]*)\s*(\d+)\s*$/i.exec(input.value) || [];
    const kind = (word || '').toLowerCase().replace(/ghost|runner/, 'mover');
    const found = agentsAt(player.position).find(agent => agent.id === Number(id) && agent.kind.startsWith(kind));
    input.setCustomValidity(found || !input.value ? '' : 'No such agent is in this frame.');
    input.reportValidity();
    pickAndShow(found);
}

function listenToPointers() {
    const pointers = new Map();
    let travel = 0;
    view.onpointerdown = event => {
        view.setPointerCapture(event.pointerId);
        travel = pointers.size ? Infinity : 0;
        pointers.set(event.pointerId, offsetOf(event));
    };
    view.onpointermove = event => {
        const from = pointers.get(event.pointerId), to = offsetOf(event);
        if (!from) {
            return;
        }
        const other = [...pointers.values()].find(offset => offset !== from);
        const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
        pointers.set(event.pointerId, to);
        travel += apart(from, to);
        if (other) {
            zoom(Math.max(apart(to, other), 1) / Math.max(apart(from, other), 1), other);
        } else if (travel > DRAG_PIXELS) {
            pan(from.x - to.x, from.y - to.y);
        }
    };
    view.onpointerup = view.onpointercancel = event => {
        if (pointers.delete(event.pointerId) && event.type === 'pointerup' && travel <= DRAG_PIXELS) {
            pickNear(offsetOf(event), PICK_PIXELS);
        }
    };
    view.addEventListener('wheel', event => {
        event.preventDefault();
        zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), offsetOf(event));
    }, {passive: false});
}

function toggleHelp() {
    byId('help').hidden = !byId('help').hidden;
    byId('help-button').setAttribute('aria-expanded', !byId('help').hidden);
}

const KEYS = {
    ' ': () => play(!player.playing),
    'arrowleft': () => seek(Math.ceil(player.position) - 1),
    'arrowright': () => seek(Math.floor(player.position) + 1),
    'home': () => seek(0),
    'end': () => seek(LAST),
    'w': () => pan(0, -PAN_PIXELS),
    'a': () => pan(-PAN_PIXELS, 0),
    's': () => pan(0, PAN_PIXELS),
    'd': () => pan(PAN_PIXELS, 0),
    '+': () => zoom(ZOOM_STEP),
    '=': () => zoom(ZOOM_STEP),
    '-': () => zoom(1 / ZOOM_STEP),
    '0': fit,
    'enter': () => pickNear({x: 0, y: 0}, Infinity),
    'n': () => pickNext(1),
    'p': () => pickNext(-1),
    'f': () => byId('follow').click(),
    'escape': () => pick(null),
    '?': toggleHelp,
};

// A control that has the focus keeps the keys that it needs.
function onKey(event) {
    const key = event.key.toLowerCase(), {target} = event;
    const taken = target.matches('#find, select') ||
                  (target.matches('button, [type=checkbox]') && (key === ' ' || key === 'enter'));
    if (KEYS[key] && !taken && !event.ctrlKey && !event.metaKey && !event.altKey) {
        event.preventDefault();
        KEYS[key]();
    }
}

function measure() {
    Object.assign(camera, {width: view.clientWidth || 1, height: view.clientHeight || 1});
    redraw();
}

function listen() {
    const buttons = {'play': ' ', 'zoom-in': '+', 'zoom-out': '-', 'fit': '0', 'unpick': 'escape', 'help-button': '?'};
    Object.entries(buttons).forEach(([id, key]) => (byId(id).onclick = KEYS[key]));
    Object.assign(byId('scrub'), {max: LAST, oninput: () => seek(Number(byId('scrub').value))});
    Object.assign(byId('find'), {onchange: pickTyped, oninput: () => byId('find').setCustomValidity('')});
    byId('follow').onchange = redraw;
    document.onkeydown = onKey;
    listenToPointers();
    new ResizeObserver(measure).observe(view);
}

showHeading();
byId('clock').style.setProperty('--letters', clockText(recording[LAST]).length);
listen();
measure();
frameTheStart();
play(!matchMedia('(prefers-reduced-motion: reduce)').matches);
