// A button that writes. It asks first, since a refresh may have moved another row under the pointer.
import { read } from './ui-api.js';
import { $, element } from './ui-dom.js';
import { rememberFocus } from './ui-focus.js';
import { report, reportFailure, reportSuccess } from './ui-outcome.js';

let writable;

export async function learnAccess() {
  writable ??= (await read('/ui-access')).writable;
  $('#read-only').hidden = writable;
}

/**
 * Returns nothing while the endpoint is read-only. `action` resolves to the sentence that reports it, or to nothing if
 * the user has cancelled.
 */
export function button(label, subject, action, key = label) {
  return writable && element('button', { key, 'aria-label': `${label}: ${subject}`, onclick: event => {
    // The second half of a double click may land on the row that has moved up meanwhile.
    if (!$('main').classList.contains('working') && event.detail < 2) run(action);
  } }, label);
}

async function run(action) {
  $('main').classList.add('working');
  report('Working…');
  await action().then(sentence => reportSuccess(sentence || ''), reportFailure);
  $('main').classList.remove('working');
  dispatchEvent(new Event('written'));
}

export async function confirmed(question, consequence, verb) {
  const dialog = $('#confirm');
  const restoreFocus = rememberFocus();
  $('#question').replaceChildren(...[question].flat());
  $('#consequence').textContent = consequence;
  $('#confirmed').textContent = verb;
  report('');
  dialog.returnValue = '';
  dialog.showModal();
  await new Promise(resolve => dialog.addEventListener('close', resolve, { once: true }));
  restoreFocus();
  if (dialog.returnValue === 'yes') report('Working…');
  return dialog.returnValue === 'yes';
}
