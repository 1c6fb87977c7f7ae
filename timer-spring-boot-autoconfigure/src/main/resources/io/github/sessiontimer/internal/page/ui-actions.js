// The buttons that write. Each function returns nothing while the endpoint is read-only.
import { read, write } from './ui-api.js';
import { $, element } from './ui-dom.js';
import { counted, number } from './ui-format.js';

const OUTCOME_MILLIS = 8000;
let writable;
let working = false;
let clearing;

export async function learnAccess() {
  writable ??= (await read('/ui-access')).writable;
  $('#read-only').hidden = writable;
}

export function deliveryButton(timer, suspended) {
  const label = suspended ? 'Resume' : 'Suspend';
  return button(label, timer, async () => {
    await write(`/${timer}`, { action: label.toLowerCase() });
    return `Delivery of ${timer} is ${suspended ? 'resumed' : 'suspended on all instances'}.`;
  }, 'delivery');
}

export function sessionButtons(timer, sessionId, state) {
  const send = (route, action, outcome) => write(`/${timer}/${route}`, { action, sessionId }).then(() => outcome);
  if (state === 'DEAD') {
    return [
      button('Replay', sessionId, () => send('dead-letters', 'replay', `Replayed ${sessionId}.`)),
      button('Discard', sessionId, async () =>
        await confirmed(`Discard the dead letter of ${sessionId}?`, 'It will never be delivered.', 'Discard')
        && send('dead-letters', 'discard', `Discarded ${sessionId}.`)),
    ];
  }
  return ['PENDING', 'PAUSED', 'RETRYING'].includes(state)
    && button('Fire now', sessionId, () => send('session', 'fire-now', `${sessionId} is due now.`));
}

export function deadLetterButtons(timer) {
  const all = (verb, done, consequence) => button(`${verb} all`, timer, async () => {
    const { count } = await read(`/${timer}/count`, { state: 'dead' });
    if (!await confirmed(`${verb} ${counted(count, 'dead letter')} of ${timer}?`, consequence, verb)) return null;
    const { changed } = await write(`/${timer}/dead-letters`, { action: `${verb.toLowerCase()}-all` });
    return `${done} ${counted(changed, 'dead letter')}.`;
  });
  return [all('Replay', 'Replayed', 'Their handlers run again.'), all('Discard', 'Discarded', 'They will never be delivered.')];
}

export function stopGroupButton(group) {
  return button('Stop group', group, async () => {
    const { count, timers } = await read('/group', { id: group });
    if (count === 0) return `The group ${group} has no timers.`;
    const parts = Object.entries(timers).filter(([, size]) => size).map(([name, size]) => `${number(size)} of ${name}`);
    const consequence = `That is ${parts.join(', ')}, in every state. They will never be delivered.`;
    if (!await confirmed(`Stop ${counted(count, 'timer')} of the group ${group}?`, consequence, 'Stop')) return null;
    const { changed } = await write('', { action: 'stop-group', group });
    return `Stopped ${counted(changed, 'timer')}.`;
  });
}

/** `action` resolves to the sentence that reports it, or to nothing if the user has cancelled. */
function button(label, subject, action, key = label) {
  return writable && element('button', { key, 'aria-label': `${label}: ${subject}`, onclick: event => {
    // The second half of a double click may land on the row that has moved up meanwhile.
    if (!working && event.detail < 2) run(action);
  } }, label);
}

async function run(action) {
  working = true;
  report('Working…');
  try {
    report(await action() || '');
    clearing = setTimeout(() => report(''), OUTCOME_MILLIS);
  } catch (refusal) {
    report(`That has failed. ${refusal.summary ?? ''} ${refusal.message}`, 'failed');
  }
  working = false;
  dispatchEvent(new Event('written'));
}

export function report(sentence, className = '') {
  clearTimeout(clearing);
  Object.assign($('#outcome'), { textContent: sentence, className });
}

async function confirmed(question, consequence, verb) {
  const dialog = $('#confirm');
  $('#question').textContent = question;
  $('#consequence').textContent = consequence;
  $('#confirmed').textContent = verb;
  report('');
  dialog.returnValue = '';
  dialog.showModal();
  await new Promise(resolve => dialog.addEventListener('close', resolve, { once: true }));
  if (dialog.returnValue === 'yes') report('Working…');
  return dialog.returnValue === 'yes';
}
