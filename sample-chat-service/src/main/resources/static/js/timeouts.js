// Draws the latest timeouts, and a chart of their lateness.
import { chatLink } from './address.js';
import { $, clockTime, element, replaceKeepingFocus, tinted, whenChanged } from './dom.js';

const ROWS = 5;

export const duration = (millis) => (millis < 1000 ? `${Number(millis.toFixed(1))} ms` : `${Number((millis / 1000).toFixed(1))} s`);

/** Takes the latest timeouts, newest first. */
export const showTimeouts = whenChanged((timeouts) => {
  const nothing = element('tr', {}, element('td', { colSpan: 5, className: 'none' }, 'No timer has run out yet.'));
  replaceKeepingFocus($('#log tbody'), timeouts.length ? timeouts.slice(0, ROWS).map(row) : [nothing]);
  drawChart(timeouts);
});

function row({ at, chat, timer, stage, instance, lateMillis }) {
  const cells = [
    clockTime(at),
    element('a', { href: chatLink(chat) }, chat),
    stage === 'timeout' ? timer : `${timer} · ${stage}`,
    tinted(element('span', { className: 'instance' }, instance), instance),
    duration(lateMillis),
  ];
  return element('tr', {}, ...cells.map((cell) => element('td', {}, cell)));
}

function drawChart(timeouts) {
  const sorted = timeouts.map((timeout) => timeout.lateMillis).sort((a, b) => a - b);
  const worst = sorted.at(-1) ?? 0;
  const top = roundUp(Math.max(worst, 10));

  $('#summary').textContent = sorted.length ? `median ${duration(sorted[sorted.length >> 1])} · worst ${duration(worst)}` : '';
  $('.axis :nth-child(1)').textContent = duration(top);
  $('.axis :nth-child(2)').textContent = duration(top / 2);
  $('.bars').replaceChildren(...timeouts.map(({ instance, lateMillis }) => {
    const bar = tinted(element('div', { title: `${duration(lateMillis)} on ${instance}` }), instance);
    bar.style.height = `${(100 * Math.max(0, lateMillis)) / top}%`;
    return bar;
  }).reverse());
}

/** The next of 10, 20, 50, 100 and so on. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 5, 10].map((step) => step * power).find((candidate) => candidate >= value);
}
