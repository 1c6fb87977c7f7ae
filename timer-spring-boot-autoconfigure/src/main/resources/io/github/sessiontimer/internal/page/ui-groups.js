// The groups that are behind, and those that are suspended.
import { groupDeliveryButton } from './ui-actions.js';
import { linkToList } from './ui-address.js';
import { $, element, groupName, show, table } from './ui-dom.js';
import { ago, number, secondsSince, time } from './ui-format.js';

export function showGroups({ timers, suspendedGroups }) {
  const behind = Object.entries(timers).flatMap(([timer, { groupsBehind }]) => {
    // As on a timer's card, the moment before a claim is no news. Nor is "No group" in a timer that has no other.
    const late = groupsBehind.filter(({ oldestDueAt, suspended }) => suspended || secondsSince(oldestDueAt) >= 1);
    return late.some(({ group }) => group) ? late.map(row => ({ timer, ...row })) : [];
  });
  const idle = suspendedGroups.filter(group => !behind.some(row => row.group === group)).map(group => ({ group, suspended: true }));
  const rows = [...behind.sort((a, b) => a.suspended - b.suspended), ...idle];

  $('#groups').hidden = rows.length === 0;
  show($('#groups-content'), rows.length > 0 && table(rows, ({ timer, group }) => JSON.stringify([timer, group]), {
    Group: ({ timer, group }) => group
      ? element('a', { href: linkToList({ ...(timer && { timer }), state: 'pending', group }) }, groupName(group))
      : element('span', { class: 'faint' }, 'No group'),
    State: ({ suspended }) => element('span', { class: `badge ${suspended ? 'warn' : 'bad'}` }, suspended ? 'Suspended' : 'Behind'),
    Timer: ({ timer }) => timer ?? 'All',
    Due: ({ due }) => due ? number(due) : 'Nothing',
    Oldest: ({ oldestDueAt }) => oldestDueAt && time(oldestDueAt, ago(oldestDueAt)),
  }, ({ group, suspended }) => group && groupDeliveryButton(group, suspended)));
}
