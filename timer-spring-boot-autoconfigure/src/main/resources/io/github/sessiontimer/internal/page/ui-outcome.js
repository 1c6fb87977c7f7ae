// The line at the foot of the page that tells how a write went.
import { $ } from './ui-dom.js';

const SUCCESS_MILLIS = 8000;
const FAILURE_MILLIS = 15_000;
let clearing;

/** A sentence is a string, or a list of strings and elements. */
export function report(sentence, className = '') {
  clearTimeout(clearing);
  clearing = null;
  $('#outcome').className = className;
  $('#outcome').replaceChildren(...[sentence].flat().filter(Boolean));
}

export function reportSuccess(sentence) {
  report(sentence);
  clearing = setTimeout(() => report(''), SUCCESS_MILLIS);
}

export function reportFailure({ summary = '', message, mayHaveHappened }) {
  if (mayHaveHappened) report(`That may have happened, or may still be under way. Look before you try again. ${summary} ${message}`, 'unknown');
  else report(`That has failed. ${summary} ${message}`, 'failed');
}

/** A failure stays for as long as the page cannot show how things stand, and then for the time to read it. */
export function letFailureExpire() {
  if ($('#outcome').className) clearing ??= setTimeout(() => report(''), FAILURE_MILLIS);
}
