// A card for each declared timer.
import { deliveryButton } from './ui-actions.js';
import { linkToList } from './ui-address.js';
import { $, element, show } from './ui-dom.js';
import { number, span, toneOf } from './ui-format.js';

export function showTimers({ namespace, timers }, chosen) {
  $('#namespace').textContent = namespace;
  show($('#timers'), Object.entries(timers).map(([name, timer]) =>
    element('li', { key: name, class: name === chosen ? 'panel chosen' : 'panel', 'aria-label': name },
      element('div', { class: 'bar' },
        element('h3', {}, element('a', { href: linkToList({ timer: name, stage: null }) }, name)),
        badges(timer)),
      element('div', { class: 'counts' }, ['pending', 'firing', 'paused', 'dead'].map(state => count(name, state, timer[state]))),
      element('div', {}, timer.notes.map(note => element('p', { class: 'text warn' }, note))),
      element('div', { class: 'listeners' },
        element('div', {}, listeners(timer.listeners)),
        deliveryButton(name, timer.suspended)))));
}

/** A timeout is a little overdue for the moment before it is claimed, which is no news. */
function badges({ suspended, overdueSeconds, backlog, groupsBehind }) {
  const badge = (tone, words) => element('span', { class: `badge ${tone}` }, words);
  const late = overdueSeconds >= 1;
  return [
    suspended && badge('warn', 'Suspended'),
    late && badge('bad', `${number(backlog)} overdue, by ${span(overdueSeconds)}`),
    !suspended && !late && (groupsBehind.some(group => group.suspended) ? badge('warn', 'Suspended groups wait') : badge('good', 'On time')),
  ];
}

function count(timer, state, size) {
  return element('a', { href: linkToList({ timer, state, group: null }) },
    element('strong', { class: size > 0 && (toneOf(state) || 'some') }, number(size)), ` ${state}`);
}

function listeners(byStage) {
  const withoutPackage = name => name.split('.').slice(-2).join('.');
  const lines = Object.entries(byStage).map(([stage, names]) => element('p', { class: 'faint', title: names.join(', ') },
    `${stage} → ${names.map(withoutPackage).join(', ') || 'no listener here'}`));
  return lines.length ? lines : element('p', { class: 'faint' }, 'No listener here');
}
