// Keeps the chat on the page in step with the service.
import { chatInAddress, putChatInAddress, randomId, tenantInAddress } from './address.js';
import { NEW_CHAT, getChat, outlastingOutages } from './api.js';
import { showChat } from './chat.js';
import { showCountdowns } from './countdowns.js';
import { showTenant } from './tenants.js';

export const chatId = chatInAddress() || randomId();
export let chat;

/** Settles when every write so far has been answered. */
export let writesDone = Promise.resolve();
let writesAnswered = 0;

const lastNumber = ({ messages }) => messages.at(-1)?.number ?? 0;

/**
 * Sends the request after those before it, so that messages keep their order, and shows the chat that it returns.
 * Every try is given the revision that the chat had before the first.
 */
export function write(request) {
  putChatInAddress(chatId, chat.tenant); // Before the reply, which may be lost.
  const done = writesDone.then(async () => {
    const { revision } = chat;
    const reply = await outlastingOutages(() => request(revision));
    writesAnswered++;
    if (lastNumber(reply) >= lastNumber(chat)) show(reply); // Otherwise a refresh has overtaken it.
  });
  writesDone = done.catch(() => {});
  return done;
}

export async function refreshChat() {
  if (!chatInAddress()) return;
  const writesBefore = writesAnswered;
  try {
    const reply = await getChat(chatId);
    if (writesAnswered === writesBefore) show(reply); // Otherwise a write has overtaken it.
  } catch (error) {
    if (chat.state === 'loading') show({ ...chat, state: 'unavailable' });
    throw error;
  }
}

function show(next) {
  chat = next;
  if (chatInAddress() && chat.tenant !== tenantInAddress()) putChatInAddress(chatId, chat.tenant);
  showChat(chat);
  showTenant(chat);
  showCountdowns(chat);
}

show(chatInAddress() ? { state: 'loading', tenant: tenantInAddress(), messages: [] } : NEW_CHAT);
