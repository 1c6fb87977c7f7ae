// One session: its timers, and its history as a timeline.
import { sessionButtons } from './ui-actions.js';
import { linkToSession } from './ui-address.js';
import { read } from './ui-api.js';
import { $, element, show, table, text } from './ui-dom.js';
import { due, localTime, time, toneOf } from './ui-format.js';

export async function readSession(id) {
  const [{ timers }, { history }] = await Promise.all([read('/session', { id }), read('/history', { id })]);
  return { timers: Object.entries(timers).map(([name, status]) => ({ name, ...status })), history };
}

export function showSession(id, session) {
  $('#session').hidden = !id;
  if (!id) return;
  $('#session-id').textContent = id;
  $('#close-session').href = linkToSession(null);
  if (session instanceof Error) return show($('#session-content'), element('p', { class: 'bad' }, session.message));

  const remark = words => element('p', { class: 'faint' }, words);
  show($('#session-content'),
    session.timers.length === 0 ? remark('This session has no timer.') : table(session.timers, timer => timer.name, {
      Timer: timer => timer.name,
      State: timer => element('span', { class: `badge ${toneOf(timer.state)}` }, timer.state.toLowerCase()),
      Stage: timer => timer.stage,
      Due: due,
    }, timer => sessionButtons(timer.name, id, timer.state)),
    element('h3', {}, 'History'),
    session.history.length === 0 ? remark('Nothing is recorded. A timer records its changes for as long as its keep-history says.')
      : element('ol', { class: 'timeline' }, session.history.map(change)));
}

function change({ at, timer, stage, action, detail, instance, sequence }) {
  return element('li', {},
    element('p', {}, element('strong', { class: toneOf(action) }, action.replace('_', ' ')),
      ` ${timer}${stage ? `, stage ${stage}` : ''}`, detail && [' — ', text(detail)]),
    element('p', { class: 'faint' }, time(at, localTime(at)),
      instance && [' · ', text(instance)], sequence != null && ` · sequence ${sequence}`));
}
