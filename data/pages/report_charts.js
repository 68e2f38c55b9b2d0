// Charts and tables. Each function returns a node; `drawCharts` fills the canvases once they are in the page.
/* global Chart, colour, element, figure, inked, markOf, phaseCosts, rateText, shortCount, sources */
/* exported drawCharts, chart, rateBars, phaseBars, whiskers, titled, chip, table, intervalText, axis */

const PHASE_INKS = new Map(Object.entries({
    sort: '#5b7fb5', path: '#e3b23c', neighbors: '#4fb3a5', avoid: '#e0705a', rays: '#8bbf5a',
    drive: '#a483c9', move: '#8fc6e8', touch: '#e598b8', serial: '#8a93a1'}));
const ROW_PIXELS = 27;
const AXIS_PIXELS = 32;
const charts = [];

const phaseInk = phase => PHASE_INKS.get(phase) || '#b59f85';
const titled = (title, ...content) => element('div', element('h4', title), ...content);

const chip = source => inked('span.chip', source.ink, source.letter);

const intervalText = ({interval}) => (interval ? interval.map(figure).join(' to ') : '');

// `columns` maps a heading to a cell's maker. A column with nothing in it is left out.
function table(items, columns) {
    const filled = Object.entries(columns).filter(([, cell]) => items.some(item => cell(item)));
    return element('div.scroll', element('table',
        element('tr', filled.map(([heading]) => element('th', heading))),
        items.map(item => element('tr', filled.map(([, cell]) => element('td', cell(item)))))));
}

// `configure` is called for each drawing, so that it takes the colours of the time.
function chart(height, description, configure) {
    const canvas = element('canvas'), frame = element('div.chart', canvas);
    canvas.setAttribute('role', 'img');
    canvas.setAttribute('aria-label', description);
    frame.style.height = `${height}px`;
    charts.push({canvas, configure});
    return frame;
}

function drawCharts() {
    Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, locale: 'en-US',
                                   color: colour('muted'), borderColor: colour('line')});
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    Object.assign(Chart.defaults.plugins.legend, {position: 'bottom', onClick: null});
    for (const entry of charts) {
        if (entry.drawn) {
            entry.drawn.destroy();
        }
        entry.drawn = new Chart(entry.canvas, entry.configure());
    }
}

const axis = (title, more = {}) => ({
    type: 'linear',
    beginAtZero: true,
    title: {display: Boolean(title), text: title},
    grid: {color: colour('line'), drawBorder: false},
    ticks: {callback: shortCount, maxTicksLimit: 6, maxRotation: 0},
    ...more,
});

const rowAxis = () => ({stacked: true, grid: {display: false}, ticks: {autoSkip: false, color: colour('text')}});

// Calls paint(pen, mark, item) for each bar or point whose dataset has `items`.
function overlay(id, paint) {
    return {id, afterDatasetsDraw(drawn) {
        drawn.ctx.save();
        drawn.data.datasets.forEach(({items = []}, set) =>
            items.forEach((item, i) => paint(drawn, drawn.getDatasetMeta(set).data[i], item)));
        drawn.ctx.restore();
    }};
}

const whiskers = overlay('whiskers', ({ctx: pen, scales, options}, mark, {interval}) => {
    if (!interval) {
        return;
    }
    const flat = options.indexAxis === 'y';
    const [low, high] = interval.map(value => scales[flat ? 'x' : 'y'].getPixelForValue(value));
    const at = (along, aside) => (flat ? [along, mark.y + aside] : [mark.x + aside, along]);
    pen.beginPath();
    for (const [from, to] of [[at(low, 0), at(high, 0)], [at(low, -4), at(low, 4)], [at(high, -4), at(high, 4)]]) {
        pen.moveTo(...from);
        pen.lineTo(...to);
    }
    Object.assign(pen, {strokeStyle: colour('text'), lineWidth: 1.2}).stroke();
});

const captions = overlay('captions', ({ctx: pen, scales}, mark, item) => {
    const x = 7 + scales.x.getPixelForValue(Math.max(item.agents_per_ms || 0, ...(item.interval || [])));
    Object.assign(pen, {textBaseline: 'middle', textAlign: 'left', fillStyle: colour('text'),
                        font: `600 12px ${Chart.defaults.font.family}`});
    pen.fillText(rateText(item), x, mark.y);
    const width = pen.measureText(rateText(item)).width;
    Object.assign(pen, {fillStyle: colour('muted'), font: `12px ${Chart.defaults.font.family}`});
    pen.fillText(item.aside, x + width + 7, mark.y);
});

const rowName = (item, name) => [sources.length > 1 && item.source.letter, name].filter(Boolean).join(' · ');

// A bar is pale where its result is not verified. `asideOf` gives the words after its figure.
function rateBars(rows, nameOf, asideOf) {
    const items = rows.map(row => ({...row, aside: asideOf(row)}));
    const labels = items.map(item => rowName(item, nameOf(item)));
    const room = Math.max(...items.map(item => rateText(item).length + item.aside.length));
    const most = Math.max(1e-9, ...items.flatMap(item => [item.agents_per_ms, ...(item.interval || [])]));
    const spoken = items.map((item, i) => `${labels[i]}: ${rateText(item)} ${item.aside}`).join('; ');
    return chart(items.length * ROW_PIXELS + AXIS_PIXELS, `Agents per millisecond. ${spoken}`, () => ({
        type: 'bar',
        data: {labels, datasets: [{
            items,
            data: items.map(item => item.agents_per_ms),
            backgroundColor: items.map(item => item.source.ink + (markOf(item) ? '55' : 'ff')),
            borderRadius: 3,
        }]},
        options: {
            indexAxis: 'y',
            layout: {padding: {right: 20 + 8 * room}},
            scales: {x: axis('', {max: most, ticks: {...axis().ticks, includeBounds: false}}), y: rowAxis()},
            plugins: {legend: {display: false}, tooltip: {callbacks: {label: ({dataIndex: i}) =>
                `${rateText(items[i])} agents/ms${items[i].interval ? ` (${intervalText(items[i])})` : ''}`}}},
        },
        plugins: [whiskers, captions],
    }));
}

// Bars stay equal where scaling is perfect.
function phaseBars(rows, nameOf) {
    const items = rows.filter(item => item.agents * item.steps > 0);
    if (items.length === 0) {
        return null;
    }
    const phases = [...new Set(items.flatMap(item => Object.keys(item.phases)))];
    const cost = (item, phase) => phaseCosts(item).get(phase) || 0;
    const share = (item, phase) => cost(item, phase) / phases.reduce((sum, name) => sum + cost(item, name), 0);
    const labels = items.map(item => rowName(item, nameOf(item)));
    const spoken = items.map((item, i) =>
        `${labels[i]}: ${phases.map(phase => `${phase} ${figure(cost(item, phase))}`).join(', ')}`).join('; ');
    return titled('Phases: thread-nanoseconds for an agent’s step; lower is better',
        chart(items.length * ROW_PIXELS + AXIS_PIXELS, `Phases. ${spoken}`, () => ({
            type: 'bar',
            data: {labels, datasets: phases.map(phase => ({
                label: phase,
                data: items.map(item => cost(item, phase)),
                backgroundColor: phaseInk(phase),
            }))},
            options: {
                indexAxis: 'y',
                scales: {x: axis('', {stacked: true}), y: rowAxis()},
                plugins: {legend: {display: false}, tooltip: {callbacks: {label: ({dataset: {label}, dataIndex, raw}) =>
                    `${label}: ${figure(raw)} ns, ${Math.round(100 * share(items[dataIndex], label))}%`}}},
            },
        })),
        element('p.legend', phases.map(phase => element('span', inked('i', phaseInk(phase)), phase))));
}
