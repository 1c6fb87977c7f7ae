import { historyLink } from './address.js';
import { getTimeouts, setHold, setPriority } from './api.js';
import { SIDES } from './chat.js';
import { setUpCrowd } from './crowd.js';
import { chat, chatId, refreshChat, write } from './current-chat.js';
import { $, onPress, setText } from './dom.js';
import { setUpImport } from './import.js';
import { setUpLinks } from './links.js';
import { setUpMessageForm } from './message-form.js';
import { setUpTenants } from './tenants.js';
import { every } from './time.js';
import { showTimeouts } from './timeouts.js';

/** The banner shows only how the latest refresh went, so it goes when the fault does. */
async function refresh() {
  const results = await Promise.allSettled([refreshChat(), getTimeouts().then(showTimeouts)]);
  setText($('#problem'), results.find((result) => result.reason)?.reason.message ?? '');
}

function toggleHold() {
  const hold = !chat.onHold;
  return write((revision) => setHold(chatId, hold, revision)).catch(showRefusal);
}

function togglePriority() {
  const priority = chat.priority === 'urgent' ? 'normal' : 'urgent';
  return write((revision) => setPriority(chatId, priority, revision)).catch(showRefusal);
}

const showRefusal = (error) => setText($('#timers .refusal'), error.message);

setText($('#chat-id'), `Chat ${chatId}`);
$('#history').href = historyLink(chatId);
SIDES.forEach(setUpMessageForm);
onPress($('#hold'), toggleHold);
onPress($('#priority'), togglePriority);
setUpTenants();
setUpCrowd();
setUpImport();
setUpLinks();
every(300, refresh);

// Not on a touch screen, where the keyboard would cover the page.
if (matchMedia('(hover: hover)').matches && document.activeElement === document.body) {
  $('#agent input').focus({ preventScroll: true });
}
