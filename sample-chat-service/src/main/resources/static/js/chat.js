// Draws a chat's state, and its messages as each side sees them.
import { $, clockTime, element, setEnabled, setText } from './dom.js';

export const SIDES = ['customer', 'agent'];

let lastShown;

export function showChat(chat) {
  const state = chat.onHold ? 'on hold' : chat.state;
  const running = chat.state === 'open' || chat.state === 'warned';
  $('main').dataset.state = state;
  setText($('#state'), state);
  $('#slow-agent').hidden = !chat.slowAgent;
  setText($('#hold'), chat.onHold ? 'Resume' : 'Put on hold');
  setEnabled($('#hold'), running);
  $('#urgent').hidden = chat.priority !== 'urgent';
  setText($('#priority'), chat.priority === 'urgent' ? 'Make normal' : 'Make urgent');
  setEnabled($('#priority'), running);
  if (running) setText($('#timers .refusal'), '');
  showMessages(chat.messages);
}

/** Shows a message that is on its way. The stored one with the same key takes its place. */
export function showPending({ from, text, key }) {
  const list = $(`#${from} .messages`);
  const item = bubble('own pending', text, 'Sending…');
  item.dataset.key = key;
  list.append(item);
  list.scrollTop = list.scrollHeight;
  return item;
}

function showMessages(messages) {
  const known = messages.findIndex(({ number, at }) => number === lastShown?.number && at === lastShown.at) + 1;
  const fresh = messages.slice(known);
  lastShown = messages.at(-1);
  for (const side of SIDES) {
    const list = $(`#${side} .messages`);
    for (const item of [...list.children]) {
      // If no message is known, those on the page are from before a restart of the demo.
      if (item.dataset.key ? fresh.some(({ key }) => key === item.dataset.key) : known === 0) item.remove();
    }
    list.append(...fresh.map((message) => storedBubble(message, side)));
    if (fresh.length > 0) list.scrollTop = list.scrollHeight;
  }
}

function storedBubble({ from, text, automatic, at, instance }, side) {
  const className = `${from === side ? 'own' : from} ${automatic && from === 'agent' ? 'warning' : ''}`;
  return bubble(className, text, `${clockTime(at)} · ${automatic ? 'timeout on' : 'via'} ${instance}`);
}

const bubble = (className, text, caption) =>
  element('li', { className }, element('p', { dir: 'auto' }, text), element('small', {}, caption));
