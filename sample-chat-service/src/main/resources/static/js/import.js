// One tenant imports a backlog, and a chat of the other goes idle behind it.
import { chatLink, randomId } from './address.js';
import { getBacklog, getChat, getTimeouts, importBatch, outlastingOutages, postMessage } from './api.js';
import { $, element, onPress, setText } from './dom.js';
import { sleep } from './time.js';
import { duration } from './timeouts.js';

const BATCHES = 12;
const QUESTION = { tenant: 'acme', from: 'agent', text: 'Is there anything else I can help with?', key: 'question' };

const number = (count) => count.toLocaleString('en');
const waiting = async () => (await outlastingOutages(getBacklog)).find(({ group }) => group === 'globex')?.due ?? 0;

export function setUpImport() {
  onPress($('#import'), () => run(randomId()).catch((error) => setText($('#importer'), error.message)));
}

async function run(id) {
  let imported = 0;
  setText($('#bystander'), 'A chat goes idle once the import is in.');
  for (let batch = 1; batch <= BATCHES; batch++) {
    setText($('#importer'), `Importing: ${number(imported)} chats so far`);
    imported += (await outlastingOutages(() => importBatch(`${id}-${batch}`))).chats;
  }
  await Promise.all([watchBacklog(imported), watchChat(id)]);
}

async function watchBacklog(imported) {
  for (let due = await waiting(); due > 0; due = await sleep(500).then(waiting)) {
    setText($('#importer'), `${number(due)} overdue chats wait for a worker`);
    $('#backlog').value = due / imported;
  }
  setText($('#importer'), 'No chat waits any more');
  $('#backlog').value = 0;
}

async function watchChat(id) {
  const state = element('span');
  $('#bystander').replaceChildren(element('a', { href: chatLink(id) }, `Chat ${id}`), ' ', state);
  let chat = await outlastingOutages(() => postMessage(id, QUESTION));
  while (chat.state !== 'closed') {
    setText(state, chat.state === 'warned' ? 'is warned, and closes next' : 'is idle, and its timer runs');
    await sleep(500);
    chat = await outlastingOutages(() => getChat(id));
  }
  const [timeouts, due] = await Promise.all([outlastingOutages(getTimeouts), waiting()]);
  const close = timeouts.find((timeout) => timeout.chat === id && timeout.stage === 'close');
  setText(state, `closed${close ? ` ${duration(close.lateMillis)} after its deadline` : ''}, with ${number(due)} of Globex's still waiting`);
}
