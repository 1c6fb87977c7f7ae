// One side's field and its Send button.
import { randomId } from './address.js';
import { postMessage } from './api.js';
import { showPending } from './chat.js';
import { chat, chatId, write } from './current-chat.js';
import { $, setText } from './dom.js';

// The service's own rules, from NewMessage. Checked here too, so that a refused text never leaves its field.
const MAX_LENGTH = 4000;
const INVISIBLE = /^[\p{Z}\p{Cc}\p{Cf}\u115F\u1160\u2800\u3164\uFE0F\uFFA0]*$/u;

export function setUpMessageForm(side) {
  const field = $(`#${side} input`);
  const refuse = (reason) => {
    setText($(`#${side} .refusal`), reason);
    field.ariaInvalid = String(reason !== '');
  };

  field.addEventListener('input', () => refuse(''));
  field.form.addEventListener('submit', async () => {
    field.focus();
    const message = { from: side, text: field.value, key: randomId(), tenant: chat.tenant };
    if (message.text === '') return; // As on the second click of a double click.
    const reason = reasonToRefuse(message.text);
    refuse(reason);
    if (reason) return;

    field.value = ''; // At once, as the next message may be typed before the reply comes.
    const pending = showPending(message);
    try {
      await write(() => postMessage(chatId, message));
      pending.remove();
    } catch (error) {
      refuse(`Your message was not sent. ${error.message}`);
      if (field.value === '') {
        field.value = message.text;
        pending.remove();
      } else {
        setText($('small', pending), 'Not sent');
      }
    }
  });
}

function reasonToRefuse(text) {
  const excess = [...text].length - MAX_LENGTH;
  if (excess > 0) return `This message is too long. Shorten it by ${excess} ${excess === 1 ? 'character' : 'characters'}.`;
  return INVISIBLE.test(text) ? 'This message is blank. Write something first.' : '';
}
