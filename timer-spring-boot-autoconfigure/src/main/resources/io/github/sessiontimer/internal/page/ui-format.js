// Puts numbers, times and states into words.
import { element } from './ui-dom.js';

const UNITS = [['d', 86_400], ['h', 3600], ['min', 60], ['s', 1]];
const TONES = { firing: 'good', handled: 'good', paused: 'warn', retrying: 'warn', failed: 'warn', stale: 'faint',
  dead: 'bad', dropped: 'bad', given_up: 'bad' };

let redisNow;

/** Every time on the page is Redis's, so the browser's clock is never asked. */
export function setRedisTime(instant) {
  redisNow = Date.parse(instant);
}

export const number = count => count.toLocaleString('en');

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Returns the class that colours a state, or an action of the history. */
export const toneOf = word => TONES[word.toLowerCase()] ?? '';

/** Gives the largest unit and the next, as in "3 h 5 min". */
export function span(seconds) {
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  if (first < 0) return 'under 1 s';
  const [[unit, size], [nextUnit, nextSize] = []] = UNITS.slice(first);
  const rest = Math.floor((seconds % size) / nextSize);
  return `${Math.floor(seconds / size)} ${unit}${rest ? ` ${rest} ${nextUnit}` : ''}`;
}

export const secondsSince = instant => (redisNow - Date.parse(instant)) / 1000;

export const ago = instant => `${span(secondsSince(instant))} ago`;

export const localTime = instant =>
  new Date(instant).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' });

export const time = (instant, words) => element('time', { datetime: instant, title: localTime(instant) }, words);

export const deadline = instant => time(instant, localTime(instant));

/** A deadline this much further off than the time that is left has closed hours before it, and no slow answer. */
const CLOSED_SECONDS = 60;

/** Says when a timer goes on. The time that is left is by Redis's clock, and counts only open time. */
export function due({ state, dueAt, remainingSeconds, attempt }) {
  const left = span(remainingSeconds);
  if (state === 'PAUSED') return `${left} left`;
  if (state === 'RETRYING') return `attempt ${attempt + 1} ${remainingSeconds > 0 ? `in ${left}` : 'is due'}`;
  const byTheClock = (Date.parse(dueAt) - redisNow) / 1000;
  if (byTheClock > remainingSeconds + CLOSED_SECONDS) return time(dueAt, `in ${span(byTheClock)} (${left} of open time)`);
  return time(dueAt, remainingSeconds > 0 ? `in ${left}` : ago(dueAt));
}
