// The recording, unpacked. bench/pages/packed.h has the code, and bench/pages/replay.c the order.
/* global byId, data */
/* exported recording, scenery, agentsAt */

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const DEGREE = Math.PI / 180;

function unpacker(id) {
    const text = byId(id).textContent;
    const digitOf = new Uint8Array(128);
    [...DIGITS].forEach((digit, value) => (digitOf[digit.charCodeAt(0)] = value));
    let at = 0;
    return () => {
        let folded = 0;
        for (let weight = 1, digit = 32; digit >= 32; weight *= 32) {
            digit = digitOf[text.charCodeAt(at++)];
            folded += (digit & 31) * weight;
        }
        return folded % 2 ? -(folded + 1) / 2 : folded / 2;
    };
}

// A row is an id, then each field as a change from that agent's row in the frame before.
function readRows(next, width, before) {
    const rows = new Int32Array(next() * width);
    for (let row = 0, old = 0, id = 0; row < rows.length; row += width) {
        rows[row] = id += next();
        while (before[old] < id) {
            old += width;
        }
        const known = before[old] === id;
        for (let field = 1; field < width; field++) {
            rows[row + field] = next() + (known ? before[old + field] : 0);
        }
    }
    return rows;
}

function readFrames() {
    const next = unpacker('frames');
    const all = [];
    for (let before = []; all.length < data.frames;) {
        const step = next(), reach = next() / 1000;
        const earlier = before;
        before = data.kinds.map((kind, k) => readRows(next, kind.fields.length + 1, earlier[k] || []));
        all.push({step, time: step * data.dt, reach: reach < 0 ? Infinity : reach, rows: before});
    }
    return all;
}

function readScenery() {
    const next = unpacker('scenery');
    const layers = Object.fromEntries(data.shape_kinds.map(name => [name, []]));
    for (let i = 0, x = 0, y = 0; i < data.shapes; i++) {
        const layer = layers[data.shape_kinds[next()]];
        x += next();
        y += next();
        const [x2, y2, size] = [x + next(), y + next(), next()].map(value => value / 1000);
        layer.push({x1: x / 1000, y1: y / 1000, x2, y2, size, level: next()});
    }
    return layers;
}

const recording = readFrames();
const scenery = readScenery();

function agentsOf(frame) {
    return data.kinds.flatMap(({name, fields}, k) => {
        const rows = frame.rows[k], agents = [];
        for (let row = 0; row < rows.length; row += fields.length + 1) {
            const agent = {kind: name, id: rows[row], key: rows[row] * data.kinds.length + k};
            fields.forEach(([field, perUnit], i) => (agent[field] = rows[row + 1 + i] / perUnit));
            agent.from = {x: agent.x, y: agent.y, heading: agent.heading};
            agents.push(agent);
        }
        return agents;
    });
}

// Nothing glides across a warp or a re-entry, nor where frames are too far apart to tell its way.
function glides(agent, later, seconds) {
    const distance = Math.hypot(later.x - agent.x, later.y - agent.y);
    const most = {walker: Infinity, car: (Math.max(agent.speed, later.speed) + 10) * seconds,
                  mover: Math.min(1 + 2 * Math.max(agent.speed, later.speed) * seconds, 5) * data.tile};
    return distance <= most[agent.kind];
}

function moveBetween(agent, share) {
    const {from, to} = agent;
    const dx = to.x - from.x, dy = to.y - from.y;
    let shareX = share, shareY = share;
    if (agent.kind === 'car') {
        const turn = (to.heading - from.heading) * DEGREE;
        agent.heading = from.heading + share * Math.atan2(Math.sin(turn), Math.cos(turn)) / DEGREE;
    } else if (agent.kind === 'mover' && dx && dy) {
        // Round the corner, and not through it.
        const across = agent.heading % 2 === 1;
        const [first, second] = (across ? [dx, dy] : [dy, dx]).map(Math.abs);
        const gone = share * (first + second);
        const shares = [Math.min(gone / first, 1), Math.max(gone - first, 0) / second];
        [shareX, shareY] = across ? shares : shares.reverse();
    }
    agent.x = from.x + shareX * dx;
    agent.y = from.y + shareY * dy;
}

let unpacked = {index: -1};

// The agents at a position such as 12.5, which is halfway from frame 12 to frame 13.
function agentsAt(position) {
    const index = Math.floor(position);
    if (unpacked.index !== index) {
        const next = recording[index + 1] || recording[index];
        const agents = unpacked.index + 1 === index && unpacked.later || agentsOf(recording[index]);
        unpacked = {index, agents, later: agentsOf(next)};
        const laterByKey = new Map(unpacked.later.map(agent => [agent.key, agent]));
        for (const agent of agents) {
            const later = laterByKey.get(agent.key);
            agent.to = later && glides(agent, later, next.time - recording[index].time) ? later.from : agent.from;
        }
    }
    unpacked.agents.forEach(agent => moveBetween(agent, position - index));
    return unpacked.agents;
}
