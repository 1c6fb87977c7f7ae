// One session: its timers, its dead letters, and its history as a timeline.
import { deadLetterButtons, eraseButton, stopSessionButton, timerButtons } from './ui-actions.js';
import { linkToSession } from './ui-address.js';
import { read } from './ui-api.js';
import { $, element, show, table, text } from './ui-dom.js';
import { ago, deadline, due, localTime, span, time, toneOf } from './ui-format.js';

export async function readSession(id) {
  const [{ timers, deadLetters }, { history }] = await Promise.all([read('/session', { id }), read('/history', { id })]);
  return {
    timers: Object.entries(timers).map(([name, status]) => ({ name, ...status })).filter(({ state }) => state !== 'DEAD'),
    deadLetters: Object.entries(deadLetters).flatMap(([timer, letters]) => letters.map(letter => ({ timer, ...letter }))),
    history,
  };
}

export function showSession(id, session) {
  $('#session').hidden = !id;
  if (!id) return;
  $('#session-id').textContent = id;
  $('#close-session').href = linkToSession(null);
  show($('#session-actions'), !(session instanceof Error) && sessionButtons(id, session));
  if (session instanceof Error) return show($('#session-content'), element('p', { class: 'bad' }, session.message));

  const remark = words => element('p', { class: 'faint' }, words);
  show($('#session-content'),
    session.timers.length === 0 ? remark('This session has no running timer.') : table(session.timers, timer => timer.name, {
      Timer: timer => timer.name,
      State: timer => element('span', { class: `badge ${toneOf(timer.state)}` }, timer.state.toLowerCase()),
      Stage: timer => timer.occurrence > 1 ? `${timer.stage} #${timer.occurrence}` : timer.stage,
      Due: due,
      ...(session.timers.some(timer => timer.usedSeconds != null) && {
        Used: timer => timer.usedSeconds != null && span(timer.usedSeconds),
        Deadlines: timer => Object.entries(timer.deadlines).map(([stage, at]) => element('div', {}, `${stage}: `, deadline(at))),
      }),
    }, timer => timerButtons(timer.name, id, timer)),
    session.deadLetters.length > 0 && deadLetterTable(id, session.deadLetters),
    element('h3', {}, 'History'),
    session.history.length === 0 ? remark('Nothing is recorded. A timer records its changes for as long as its keep-history says.')
      : element('ol', { class: 'timeline' }, session.history.map(change)));
}

/** Erase is always offered, since Redis may have sequence numbers of a session that shows nothing. */
function sessionButtons(id, { timers, deadLetters }) {
  return [timers.length + deadLetters.length > 0 && stopSessionButton(id), eraseButton(id)];
}

function deadLetterTable(id, letters) {
  return element('div', { key: 'dead-letters', id: 'dead-letters' },
    element('h3', {}, 'Dead letters'),
    table(letters, letter => letter.eventId, {
      Timer: letter => letter.timer,
      Stage: letter => letter.stage,
      Died: letter => time(letter.failedAt, ago(letter.failedAt)),
      Error: letter => text(letter.error, 'bad'),
    }, letter => deadLetterButtons(letter.timer, id)));
}

/** A detail may end with the next deadline, in UTC. */
const inLocalTime = detail => detail.replace(/(?<=\bat )\d{4}-\d\d-\d\dT[\d:.]+Z$/, localTime);

function change({ at, timer, stage, action, detail, instance, sequence }) {
  return element('li', {},
    element('p', {}, element('strong', { class: toneOf(action) }, action.replace('_', ' ')),
      ` ${timer}${stage ? `, stage ${stage}` : ''}`, detail && [' — ', text(inLocalTime(detail))]),
    element('p', { class: 'faint' }, time(at, localTime(at)),
      instance && [' · ', text(instance)], sequence != null && ` · sequence ${sequence}`));
}
