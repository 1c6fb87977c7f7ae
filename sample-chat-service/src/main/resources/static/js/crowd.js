// "Start 20 idle chats", and the count of how many have started and closed.
import { crowdInAddress, putCrowdInAddress, randomId } from './address.js';
import { getChat, outlastingOutages, postMessage } from './api.js';
import { $, onPress, setText } from './dom.js';
import { sleep } from './time.js';

const SIZE = 20;
const GAP_MILLIS = 200;
const QUESTION = { from: 'agent', text: 'Is there anything else I can help with?', key: 'question' };

export function setUpCrowd() {
  onPress($('#crowd'), () => {
    putCrowdInAddress(randomId());
    return start(crowdInAddress(), GAP_MILLIS);
  });
  // After a reload or a link. The question's key keeps a chat that has started from starting again.
  if (crowdInAddress()) start(crowdInAddress(), 0);
}

/** Returns when all have started, and goes on counting until all have closed. */
function start(crowd, gapMillis) {
  let started = 0;
  let closed = 0;
  const show = () => {
    if (crowd === crowdInAddress()) setText($('#crowd-count'), `${started} of ${SIZE} started · ${closed} closed`);
  };

  async function countWhenClosed(id, chat) {
    while (chat.state === 'open' || chat.state === 'warned') {
      await sleep(1000);
      chat = await outlastingOutages(() => getChat(id));
    }
    if (chat.state === 'closed') closed++;
    show();
  }

  show();
  return Promise.all(Array.from({ length: SIZE }, async (_, index) => {
    const id = `${crowd}-${index + 1}`;
    await sleep(index * gapMillis);
    const chat = await outlastingOutages(() => postMessage(id, QUESTION));
    started++;
    show();
    countWhenClosed(id, chat);
  }));
}
