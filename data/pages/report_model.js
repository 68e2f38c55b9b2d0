// The result files, and which of their results did the same work.
/* global count, data, figure */
/* exported sources, results, groupBy, workOf, sweepGroups, describeWork, describeTeam, markOf, ratioText,
   rateText, bytesText, shortCount, factRows, plural, isSound, phaseCosts, speedupText, teamOf */

const SOURCE_INKS = ['#2b6fd1', '#d9661f', '#1f9168', '#9355c9', '#c9407c', '#7d7420', '#1d8ba3', '#6b7686'];

const letterOf = index => String.fromCharCode(65 + index % 26) + (index < 26 ? '' : Math.floor(index / 26));

// Less the folders that all of the files share.
function shortPath(path) {
    const parts = path.split('/');
    const differs = (part, i) => i === parts.length - 1 || data.files.some(file => file.path.split('/')[i] !== part);
    return parts.slice(parts.findIndex(differs)).join('/');
}

const sources = data.files.map(({path, document}, index) => ({
    path: shortPath(path),
    document,
    letter: letterOf(index),
    name: document.label || shortPath(path),
    ink: SOURCE_INKS[index % SOURCE_INKS.length],
}));

const results = sources.flatMap(source => source.document.results.map(result => ({...result, source})));

function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = JSON.stringify(keyOf(item));
        groups.set(key, [...(groups.get(key) || []), item]);
    }
    return [...groups.values()];
}

// The checksum is what proves it: a name and a size do not show a changed map or setting.
const workOf = result => JSON.stringify(
    ['scenario', 'workload_version', 'agents', 'seed', 'settle_steps', 'steps', 'checksum', 'phase']
        .map(key => result[key] || 0));

const isSound = result => result.verification !== 'mismatch';

// Two sweeps share a chart where they have a size in common, and did the same work at each such size.
function agree(one, other) {
    const pairs = one.filter(isSound).flatMap(
        a => other.filter(b => isSound(b) && a.agents === b.agents).map(b => [a, b]));
    const alike = ([a, b]) => workOf(a) === workOf(b) && (a.sweep !== 'weak' || a.threads === b.threads);
    return one[0].sweep === other[0].sweep && pairs.length > 0 && pairs.every(alike);
}

// Lists of sweeps that may be compared. A sweep is a list of results.
function sweepGroups(kinds) {
    const sweeps = groupBy(results.filter(result => kinds.includes(result.sweep)), result => [
        result.source.letter, result.sweep, result.scenario,
        result.sweep === 'size' && result.threads, result.sweep === 'strong' && result.agents]);
    const groups = [];
    for (const sweep of sweeps) {
        sweep.sort((a, b) => a.threads - b.threads || a.agents - b.agents);
        const group = groups.find(members => members.every(member => agree(member, sweep)));
        (group || groups[groups.push([]) - 1]).push(sweep);
    }
    return groups;
}

const plural = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

function shortCount(number) {
    const [size, suffix] = [[1e9, 'G'], [1e6, 'M'], [1e3, 'k']].find(([least]) => number >= least) || [1, ''];
    return figure(number / size) + suffix;
}

function bytesText(bytes) {
    const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
    return `${figure(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

const describeWork = result => [
    plural(result.agents, 'agent'), plural(result.steps, 'step'), `seed ${result.seed}`,
    result.workload_version ? `version ${result.workload_version}` : 'custom work'].join(' · ');

const describeTeam = ({threads, copies}) => (copies > 1 ? `${count(copies)} copies` : plural(threads || 1, 'thread'));

// Empty for a verified result.
const markOf = result => (result.verification === 'verified' ? '' : isSound(result) ? 'unverified' : 'MISMATCH');

const rateText = ({agents_per_ms: rate}) => (rate === null ? 'not timed' : figure(rate));

const speedupText = ({speedup}) => speedup && `${speedup.toFixed(2)}×`;

// One thread is held only against one thread, a team against a team, and copies against copies.
const teamOf = ({threads, copies}) => (copies > 1 ? 2 : Number(threads > 1));

// Against the first file that has its like among `rows`, which all did one work.
function ratioText(row, rows) {
    const counts = result => isSound(result) && result.agents_per_ms > 0;
    const base = rows.find(other => counts(other) && teamOf(other) === teamOf(row));
    return counts(row) && base.source !== row.source
        ? `${(row.agents_per_ms / base.agents_per_ms).toFixed(2)}× ${base.source.letter}` : '';
}

function median(values) {
    const sorted = [...values].sort((a, b) => a - b), middle = (sorted.length - 1) / 2;
    return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

// By phase, the nanoseconds that all threads together spent on one agent's step. Medians where there
// are samples, as the speed is.
function phaseCosts({phases, phase_samples: samples, agents, steps, threads, copies}) {
    const sampled = Object.entries(samples || {}).filter(([, values]) => values.length > 0);
    return new Map([...Object.entries(phases), ...sampled.map(([phase, values]) => [phase, median(values)])]
        .map(([phase, milliseconds]) => [phase, milliseconds * 1e6 * threads / (agents * steps * (copies || 1))]));
}

function factText(key, value) {
    if (typeof value === 'number') {
        return key.endsWith('_bytes') ? bytesText(value) : String(value);
    }
    if (Array.isArray(value)) {
        return value.map(item => factText(key, item)).join('; ') || 'none';
    }
    return value && typeof value === 'object'
        ? Object.entries(value).map(([name, item]) => `${name} ${factText(name, item)}`).join(', ') || 'none'
        : String(value);
}

function factsOf({document}) {
    const facts = new Map();
    for (const part of ['machine', 'build', 'settings']) {
        const all = document[part] || {};
        for (const [key, value] of Object.entries(all).filter(([name]) => !name.endsWith('_reason'))) {
            facts.set(`${part}: ${key.replace(/_bytes$/, '').replace(/_/g, ' ')}`,
                      value === null ? String(all[`${key}_reason`] || 'unknown') : factText(key, value));
        }
    }
    for (const key of ['isa', 'pinning']) {
        facts.set(`results: ${key}`, factText(key, [...new Set(document.results.map(result => result[key]))]));
    }
    return facts;
}

// Each is a name and a text for each source.
function factRows() {
    const facts = sources.map(factsOf);
    return [...new Set(facts.flatMap(own => [...own.keys()]))]
        .map(name => ({name, texts: facts.map(own => own.has(name) ? own.get(name) : 'not recorded')}));
}
