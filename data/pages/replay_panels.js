// The words around the picture: the heading, the legend, the scale and a picked agent's card.
/* global agentsAt, byId, camera, count, data, element, figure, inked, scenery, BRAKING, NO_HIT,
   RAYS, ROLES, STATES */
/* exported showHeading, showLegend, showScale, showCard, packStride */

const HIT_NAMES = ['waypoint', 'vehicle', 'wall', 'walker'];
const inTiles = !data.city && data.kinds.every(kind => kind.name === 'mover');

const TILES_FOR_A_MOVER = 30;

// A maze may hold hundreds of packs that pass through each other. One in so many leaves it readable.
const packStride = inTiles ? Math.ceil(TILES_FOR_A_MOVER * Math.max(agentsAt(0).length - 25, 0) /
                                       scenery.floor.reduce((tiles, run) => tiles + run.x2 - run.x1, 1)) : 1;

function showHeading() {
    const agents = data.kinds.filter(kind => kind.agents).map(kind => `${count(kind.agents)} ${kind.plural}`);
    document.title = `${data.scenario} · throng replay`;
    byId('name').textContent = data.scenario;
    byId('facts').textContent = [...agents, `${count(data.steps)} steps of ${figure(data.dt)} s`,
                                 `seed ${data.seed}`, `checksum ${data.checksum}`].join(' · ');
    byId('notice').textContent = data.notes.join(' ');
    byId('notice').hidden = data.notes.length === 0;
}

const LEGENDS = {
    walker: {inks: {clear: 'clear', avoiding: 'avoiding'}, layers: ['directions']},
    car: {inks: {miss: 'ray', hit: 'ray that hits', brake: 'brake lamps'}, layers: ['rays', 'waypoints']},
    mover: {inks: Object.fromEntries(['runner', ...STATES].map(name => [name, name])), layers: ['targets']},
};

// Returns which layers are shown, and keeps that up to date.
function showLegend(onChange) {
    const shown = {};
    const swatch = ([ink, name]) =>
        element('span', inked(ink === 'miss' || ink === 'hit' ? 'i.ray' : 'i', `var(--${ink})`), name);
    const toggle = (layer, name = layer) => {
        const input = Object.assign(element('input'), {type: 'checkbox', id: layer, checked: shown[layer] = true});
        input.onchange = () => {
            shown[layer] = input.checked;
            onChange();
        };
        return element('label', input, name);
    };
    const legends = data.kinds.map(kind => LEGENDS[kind.name]);
    byId('legend').append(...legends.map(({inks, layers}) => element(
        'div.row', Object.entries(inks).map(swatch), layers.map(layer => toggle(layer)),
        packStride > 1 && toggle('few', `only one pack in ${packStride}`))));
    byId('legend').hidden = legends.length === 0;
    return shown;
}

function showScale() {
    const most = 130 / camera.scale, decade = 10 ** Math.floor(Math.log10(most));
    const length = decade * [5, 2, 1].find(times => times === 1 || times * decade <= most);
    byId('scale').style.width = `${length * camera.scale}px`;
    byId('scale').textContent = `${figure(length)} ${inTiles ? (length === 1 ? 'tile' : 'tiles') : 'm'}`;
}

const place = (x, y) => `${(data.centre[0] + x).toFixed(2)}, ${(data.centre[1] + y).toFixed(2)}`;
const velocity = (x, y) => `${Math.hypot(x, y).toFixed(2)} m/s at ${Math.round(Math.atan2(y, x) * 180 / Math.PI)}°`;

function rayDetail(car, name) {
    const hit = car[`${name}_hit`], distance = `${car[`${name}_distance`].toFixed(1)} m`;
    return [name.replace('_', ' '), hit === NO_HIT ? `clear for ${distance}` : `${HIT_NAMES[hit]} at ${distance}`];
}

const DETAILS = {
    walker: walker => ({
        state: (walker.avoiding ? 'avoiding' : 'clear') + (walker.locked ? ', locked' : ''),
        chosen: velocity(walker.vx, walker.vy),
        preferred: velocity(walker.preferred_x, walker.preferred_y),
        neighbours: walker.neighbors,
        ...(walker.id < data.hunted ? {'hunted by': `pack ${walker.id}`} : {}),
        goal: place(walker.target_x, walker.target_y),
        radius: `${walker.radius} m`,
    }),
    car: car => ({
        speed: `${car.speed.toFixed(1)} m/s at ${Math.round(car.from.heading)}°`,
        pedal: `${car.pedal.toFixed(2)}${car.pedal < BRAKING ? ', braking' : ''}`,
        steer: car.steer.toFixed(2),
        target: place(car.target_x, car.target_y),
        ...(data.car.racer ? {laps: car.laps} : {}),
        ...Object.fromEntries(RAYS.map(name => rayDetail(car, name))),
    }),
    mover: mover => ({
        role: ROLES[mover.role],
        pack: mover.pack,
        ...(ROLES[mover.role] === 'runner' ? {} : {
            state: STATES[mover.state],
            target: mover.has_target ? place(mover.target_x, mover.target_y) : 'none',
        }),
        heading: ['up', 'right', 'down', 'left'][mover.heading],
        speed: `${mover.speed.toFixed(1)} tiles/s`,
    }),
};

// `agent` is the picked one in this frame, where it has been recorded.
function showCard(picked, agent) {
    byId('card').hidden = !picked;
    if (!picked) {
        return;
    }
    const title = `${picked.kind === 'mover' ? (picked.role ? 'ghost' : 'runner') : picked.kind} ${picked.id}`;
    if (byId('picked').textContent !== title) {
        byId('picked').textContent = title;
    }
    const details = agent ? {position: place(agent.from.x, agent.from.y), ...DETAILS[agent.kind](agent)}
                          : {position: 'outside the crop'};
    byId('details').replaceChildren(
        ...Object.entries(details).flatMap(([name, value]) => [element('dt', name), element('dd', value)]));
}
