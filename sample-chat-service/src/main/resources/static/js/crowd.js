// "Start 20 idle chats", and the count of how many have started and closed.
import { crowdInAddress, putCrowdInAddress, randomId } from './address.js';
import { getChat, outlastingOutages, postMessage } from './api.js';
import { $, onPress, setText } from './dom.js';
import { sleep } from './time.js';

const SIZE = 20;
const GAP_MILLIS = 200;
const QUESTION = { from: 'agent', text: 'Is there anything else I can help with?', key: 'question' };

/** Settles when the idle chats that this page has begun to start have all started. */
export let crowdStarted;

export function setUpCrowd() {
  onPress($('#crowd'), () => {
    putCrowdInAddress(randomId());
    const starting = count(crowdInAddress(), GAP_MILLIS, (id) => postMessage(id, QUESTION));
    crowdStarted = starting.catch(() => {});
    return starting;
  });
  if (crowdInAddress()) count(crowdInAddress(), 0, getChat); // After a reload or a link, which start nothing.
}

/** Returns when `request` has given each of the chats, and goes on counting until all have closed. */
function count(crowd, gapMillis, request) {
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
    const chat = await outlastingOutages(() => request(id));
    if (chat.state !== 'new') started++;
    show();
    countWhenClosed(id, chat);
  }));
}
