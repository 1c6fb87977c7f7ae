import { $, clockTime, element } from './dom.js';

export const SIDES = ['customer', 'agent'];

let lastShown = 0;

export function showChat(chat) {
  const state = chat.onHold ? 'on hold' : chat.state;
  if ($('#state').dataset.state !== state) $('#state').textContent = $('#state').dataset.state = state;
  $('#slow-agent').hidden = !chat.slowAgent;
  $('#hold').disabled = chat.state !== 'open' && chat.state !== 'warned';
  $('#hold').textContent = chat.onHold ? 'Resume' : 'Put on hold';

  const last = chat.messages.at(-1)?.number ?? 0;
  if (last === lastShown) return;
  for (const side of SIDES) {
    const list = $(`#${side} .messages`);
    if (last < lastShown) list.replaceChildren(); // The demo was restarted.
    const fresh = chat.messages.filter((message) => last < lastShown || message.number > lastShown);
    list.append(...fresh.map((message) => bubble(message, side)));
    list.scrollTop = list.scrollHeight;
  }
  lastShown = last;
}

function bubble(message, side) {
  const warning = message.automatic && message.from === 'agent';
  return element('li', { className: `${message.from === side ? 'own' : message.from} ${warning ? 'warning' : ''}` },
    element('p', { dir: 'auto' }, message.text),
    element('small', {}, `${clockTime(message.at)} · ${message.automatic ? 'timeout on' : 'via'} ${message.instance}`));
}
