// The server says how much time is left. Between two of its answers, the page counts down by itself.
import { $ } from './dom.js';

const FULL_DIAL_MILLIS = 10_000;

const CAPTIONS = {
  'customer-idle': {
    off: 'Starts when the agent writes',
    warn: 'Until the customer is warned',
    close: 'Until the chat is closed',
  },
  'agent-reply': {
    off: 'Starts when the customer writes',
    timeout: 'Until the agent is flagged as slow',
  },
};

let timers; // Undefined until the chat has loaded.
let receivedAt = 0;

export function showCountdowns(chat) {
  timers = chat.timers;
  receivedAt = performance.now();
  draw();
}

function draw() {
  for (const [name, captions] of Object.entries(CAPTIONS)) {
    const timer = timers?.[name];
    const paused = timer?.state === 'paused';
    const phase = paused ? 'paused' : timer?.stage ?? 'off';
    const left = timer ? Math.max(0, timer.remainingMillis - (paused ? 0 : performance.now() - receivedAt)) : 0;

    const countdown = $(`#${name}`);
    countdown.dataset.phase = phase;
    $('.dial', countdown).style.setProperty('--left', Math.min(1, left / FULL_DIAL_MILLIS));
    $('.dial span', countdown).textContent = timer ? `${(left / 1000).toFixed(1)} s` : '–';
    $('p', countdown).textContent = paused ? 'Paused, with its time kept' : timers ? captions[phase] : '';
  }
}

setInterval(draw, 50);
