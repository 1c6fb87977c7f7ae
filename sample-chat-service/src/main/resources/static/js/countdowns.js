// The server says how much time is left. Between two of its answers, the page counts down by itself.
import { $, setText } from './dom.js';
import { tenantNamed } from './tenants.js';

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

let chat = {}; // It has no timers until it has loaded.
let receivedAt = 0;

export function showCountdowns(next) {
  chat = next;
  receivedAt = performance.now();
  draw();
}

function draw() {
  const tenant = tenantNamed(chat.tenant);
  for (const name of Object.keys(CAPTIONS)) {
    const timer = chat.timers?.[name];
    const phase = phaseOf(timer);
    const elapsed = phase === 'paused' || phase === 'after-hours' ? 0 : performance.now() - receivedAt;
    const left = timer ? Math.max(0, timer.remainingMillis - elapsed) : 0;

    const countdown = $(`#${name}`);
    countdown.dataset.phase = phase;
    $('.dial', countdown).style.setProperty('--left', timer && tenant ? Math.min(1, left / fullDial(timer, tenant)) : 0);
    $('.dial', countdown).classList.toggle('long', left >= 60_000);
    setText($('.dial span', countdown), timer ? timeLeft(left) : '–');
    setText($('p', countdown), chat.timers ? caption(name, phase, timer, tenant) : '');
  }
}

function phaseOf(timer) {
  if (!timer) return 'off';
  if (timer.state === 'paused') return 'paused';
  return timer.office?.open === false ? 'after-hours' : timer.stage;
}

/** The reply's dial keeps its scale when the chat becomes urgent, so that the change shows. */
const fullDial = ({ stage }, tenant) => ({ warn: tenant.warnMillis, close: tenant.closeMillis, timeout: tenant.replyMillis })[stage];

function timeLeft(millis) {
  if (millis < 60_000) return `${(millis / 1000).toFixed(1)} s`;
  const seconds = Math.round(millis / 1000);
  return `${Math.floor(seconds / 3600)}:${new Date(seconds * 1000).toISOString().slice(14, 19)}`;
}

function caption(name, phase, timer, tenant) {
  if (phase === 'paused') return 'Paused, with its time kept';
  if (!timer?.office || !tenant) return CAPTIONS[name][phase] ?? '';
  const { zone } = tenant.office;
  const due = new Date(timer.office.dueAt).toLocaleString('en-GB', { timeZone: zone, weekday: 'short', hour: '2-digit', minute: '2-digit' });
  const city = zone.split('/').at(-1).replaceAll('_', ' ');
  return `${timer.office.open ? '' : 'Office closed. '}Due ${due} in ${city}`;
}

setInterval(draw, 50);
