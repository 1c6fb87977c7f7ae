// One timer's sessions in one state, a page at a time.
import { allDeadLettersButtons, deadLetterButtons, fireNowButton, groupDeliveryButton, stopGroupButton } from './ui-actions.js';
import { cursorBefore, linkToList, linkToSession, rememberPageBefore } from './ui-address.js';
import { read } from './ui-api.js';
import { $, element, groupName, show, table, text } from './ui-dom.js';
import { ago, counted, deadline, due, number, time } from './ui-format.js';

const PAGE_SIZE = 25;
const since = entry => time(entry.since, ago(entry.since));
const STATES = {
  pending: { tab: 'Due next', noun: 'pending timer', columns: { Due: due } },
  firing: { tab: 'Firing', noun: 'firing timer', columns: { Due: due, Attempt: entry => `${entry.attempt}` } },
  retrying: { tab: 'Retrying', noun: 'retrying timer', columns: { Next: due } },
  paused: { tab: 'Paused', noun: 'paused timer', columns: { Time: due, Paused: since } },
  dead: { tab: 'Dead', noun: 'dead letter', columns: { Died: since, Error: entry => text(entry.error, 'bad') } },
};

export async function readList({ timer, state, stage, order, group, after }) {
  const path = `/${encodeURIComponent(timer)}`;
  const countOf = listed => read(`${path}/count`, { state: listed, stage, group }).then(({ count }) => count);
  const [page, count, retrying] = await Promise.all([
    read(`${path}/timers`, { state, stage, order, group, after, limit: PAGE_SIZE }),
    countOf(state),
    state === 'firing' && countOf('retrying'), // A timer's card counts both as firing.
  ]);
  return { ...page, count, retrying };
}

export function showList({ timer, state, stage, order, group, after }, list, suspendedGroups) {
  $('#list').hidden = false;
  $('#list-title').textContent = timer;
  show($('#states'), Object.entries(STATES).map(([name, { tab }]) =>
    element('a', { href: linkToList({ timer, state: name }), 'aria-current': name === state && 'true' }, tab)));
  if (list instanceof Error) return show($('#list-content'), element('p', { class: 'bad' }, list.message));

  const { noun, columns } = STATES[state.trim().toLowerCase()];
  show($('#list-content'),
    element('div', { class: 'bar' },
      element('p', { class: 'faint' }, counted(list.count, noun),
        group && [' in the group ', groupName(group), ' · ', element('a', { href: linkToList({ group: null }) }, 'All groups')],
        list.retrying > 0 && [' · ', element('a', { href: linkToList({ timer, state: 'retrying' }) }, `${number(list.retrying)} more between two attempts`)]),
      element('div', { class: 'actions' },
        state === 'dead' && list.count > 0 && allDeadLettersButtons(timer, group),
        group && [groupDeliveryButton(group, suspendedGroups.includes(group)), stopGroupButton(group)])),
    state === 'paused' && orders(timer, order),
    state === 'pending' && list.stages.length > 0 && stages(timer, list.stages, stage),
    list.entries.length > 0 && table(list.entries, entry => `${timer} ${entry.since} ${entry.sessionId}`, {
      Session: entry => element('a', { href: linkToSession(entry.sessionId) }, text(entry.sessionId)),
      Group: entry => entry.group && element('a', { href: linkToList({ timer, group: entry.group }) }, groupName(entry.group)),
      Stage: entry => entry.stage,
      ...columns,
      ...(stage && { [`Deadline of ${stage}`]: entry => entry.deadlines[stage] ? deadline(entry.deadlines[stage]) : 'passed' }),
    }, entry => entry.state === 'DEAD' ? deadLetterButtons(timer, entry.sessionId) : fireNowButton(timer, entry.sessionId, entry)),
    (after || list.next) && pages(timer, after, list.next));
}

function stages(timer, names, chosen) {
  const link = (words, stage) => element('a', { href: linkToList({ timer, stage }), 'aria-current': stage === chosen && 'true' }, words);
  return element('nav', { key: 'stages', 'aria-label': 'Order' }, link('By next deadline'), names.map(name => link(`By ${name}`, name)));
}

function orders(timer, chosen) {
  const link = (words, order) => element('a', { href: linkToList({ timer, order }), 'aria-current': order === chosen && 'true' }, words);
  return element('nav', { key: 'orders', 'aria-label': 'Order' }, link('Least time left'), link('Longest paused', 'longest'));
}

function pages(timer, after, next) {
  const link = (words, cursor, onclick) => element('a', { key: words, class: 'button', href: linkToList({ timer, after: cursor }), onclick }, words);
  return element('div', { key: 'pages', class: 'actions' },
    after && link('First page', null),
    cursorBefore(after) !== undefined && link('Previous page', cursorBefore(after)),
    next && link('Next page', next, () => rememberPageBefore(next, after)));
}
