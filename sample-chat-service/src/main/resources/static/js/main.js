import * as api from './api.js';
import { SIDES, showChat } from './chat.js';
import { showCountdowns } from './countdowns.js';
import { $, chatLink, element, tinted, whenChanged } from './dom.js';
import { showTimeouts } from './timeouts.js';

const NEW_CHAT = { state: 'new', timers: {}, messages: [] };

const randomId = () => Math.random().toString(36).slice(2, 8);
const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

// The id goes into the address with the first message, so that a reload or another tab finds the chat.
const idInAddress = () => new URLSearchParams(location.search).get('chat');
const id = idInAddress() || randomId();

let chat;
let writes = 0;
const problems = { action: '', polling: '' };

function show(next) {
  chat = next;
  showChat(chat);
  showCountdowns(chat);
}

/** Runs the work, and shows its failure until work of the same kind succeeds. */
async function reporting(kind, work) {
  try {
    await work();
    problems[kind] = '';
  } catch (error) {
    problems[kind] = error.message;
  }
  const text = problems.polling || problems.action;
  if ($('#problem').textContent !== text) $('#problem').textContent = text;
  $('#problem').hidden = !text;
}

async function write(request) {
  const next = await request;
  writes++;
  show(next);
}

async function refresh() {
  if (idInAddress()) {
    const writesBefore = writes;
    const next = await api.getChat(id).catch((error) => (error.status === 404 ? NEW_CHAT : Promise.reject(error)));
    if (writes === writesBefore) show(next); // Otherwise it may be older than what is shown.
  }
  showTimeouts(await api.getTimeouts());
}

const showInstances = whenChanged(({ instances, search }) => {
  $('#instances').replaceChildren(...instances.map(({ name, origin, up }) => tinted(
    element('a', { className: up ? 'instance' : 'instance down', href: `${origin}/${search}`, title: origin },
      `${name} is ${up ? 'up' : 'down'}`),
    name)));
});

async function checkInstances() {
  const instances = await api.checkInstances().catch(() => []);
  showInstances({ instances, search: location.search });

  // The page's links must work even when the instance that served it has gone.
  const up = instances.filter((instance) => instance.up).map((instance) => instance.origin);
  $('base').href = up.length === 0 || up.includes(location.origin) ? location.origin : up[0];
}

async function every(millis, work) {
  for (;;) {
    await work();
    await sleep(millis);
  }
}

/** The button is off meanwhile, so that a double click does not do the work twice. */
async function act(button, work) {
  button.disabled = true;
  await reporting('action', () => ready.then(work));
  button.disabled = false;
}

for (const side of SIDES) {
  const form = $(`#${side} form`);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const { text } = form.elements;
    const sent = text.value;
    act($('button', form), async () => {
      await write(api.postMessage(id, side, sent));
      history.replaceState(null, '', location.origin + chatLink(id));
      if (text.value === sent) text.value = '';
    });
  });
}

$('#hold').addEventListener('click', () => reporting('action', () => write(api.setHold(id, !chat.onHold))));

$('#crowd').addEventListener('click', () => act($('#crowd'), async () => {
  for (let i = 0; i < 20; i++) {
    await api.postMessage(randomId(), 'agent', 'Is there anything else I can help with?');
    await sleep(200);
  }
}));

$('#chat-id').textContent = `Chat ${id}`;
show(NEW_CHAT);
showTimeouts([]);
const ready = checkInstances();
await ready;
every(1000, checkInstances);
every(300, () => reporting('polling', refresh));
