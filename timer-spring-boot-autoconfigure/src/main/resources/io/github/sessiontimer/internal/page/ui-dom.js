// Builds elements, and puts them on the page. Strings only ever become text nodes and attributes, never markup.
import { rememberFocus } from './ui-focus.js';

export const $ = selector => document.querySelector(selector);

/** `key` tells `show` which element this is among its siblings. Children that are null or false are left out. */
export function element(tag, { key, onclick, ...attributes } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), { key, onclick });
  Object.entries(attributes).forEach(([name, value]) => value && node.setAttribute(name, value));
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const text = (value, kind = '') => value && element('span', { class: `text ${kind}` }, value);

/** A box shows the spaces around a name, and keeps a name of any direction from reordering its sentence. */
export const groupName = group => text(group, 'name');

/** `columns` maps each heading to a function of a row. On a phone each cell shows its own heading. */
export function table(rows, keyOf, columns, actionsOf) {
  const headings = Object.keys(columns);
  return element('table', {},
    element('thead', {}, element('tr', {},
      headings.map(heading => element('th', { scope: 'col' }, heading)),
      element('th', { scope: 'col', 'aria-label': 'Actions' }))),
    element('tbody', {}, rows.map(row => element('tr', { key: keyOf(row) },
      headings.map(heading => element('td', { 'data-label': heading }, columns[heading](row))),
      element('td', {}, element('div', { class: 'actions' }, actionsOf(row)))))));
}

/** Changes only what differs, so that a refresh takes away neither the focus, nor a selection, nor half a click. */
export function show(parent, ...children) {
  const restoreFocus = rememberFocus();
  updateChildren(parent, children.flat().filter(Boolean));
  restoreFocus();
}

function updateChildren(parent, children) {
  const keys = new Set(children.map(child => child.key));
  [...parent.childNodes].filter(old => old.key && !keys.has(old.key)).forEach(old => old.remove());
  children.forEach((next, place) => {
    const old = parent.childNodes[place] ?? null;
    if (old?.nodeName === next.nodeName && old.key === next.key) update(old, next);
    else parent.insertBefore(next, old);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function update(old, next) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== next.data) old.data = next.data;
    return;
  }
  old.getAttributeNames().filter(name => !next.hasAttribute(name)).forEach(name => old.removeAttribute(name));
  next.getAttributeNames().forEach(name => old.setAttribute(name, next.getAttribute(name)));
  old.onclick = next.onclick;
  updateChildren(old, [...next.childNodes]);
}
