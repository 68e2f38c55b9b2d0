// What both pages share. Text reaches the page only as text nodes, so no label can become markup.
/* exported data, byId, element, inked, count, figure, colour */
'use strict';

const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);

// element('td.number', 'text', child...) is a node with those classes and children.
function element(description, ...children) {
    const [tag, ...classes] = description.split('.');
    const node = document.createElement(tag);
    node.classList.add(...classes);
    node.append(...children.flat().filter(child => child || child === 0));
    return node;
}

function inked(description, background, ...children) {
    const node = element(description, ...children);
    node.style.background = background;
    return node;
}

const count = value => value.toLocaleString('en-US', {maximumFractionDigits: 0});

// Whole from 1,000 on, and below that to three digits.
const figure = value =>
    Math.abs(value) >= 1000 ? count(value) : value.toLocaleString('en-US', {maximumSignificantDigits: 3});

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
