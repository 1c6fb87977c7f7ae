// What the page shows is in its address, so that Back works and a view can be sent to a colleague. It is in the query,
// which a login keeps, as it does not keep a fragment.
import { queryOf } from './ui-api.js';

const PARTS = ['timer', 'state', 'stage', 'order', 'group', 'after', 'session'];

/** For each cursor that this tab has followed, that of the page before. A list itself can only be read forwards. */
const earlierPages = new Map(history.state?.earlierPages);

/** Returns the parts that the address has, in its query or its fragment. One that is empty counts as absent. */
export function view() {
  const given = new URLSearchParams(location.hash.slice(1) || location.search);
  return Object.fromEntries([...given].filter(([name, value]) => PARTS.includes(name) && value));
}

const linkTo = changes => `?${queryOf({ ...view(), ...changes })}`;

export const linkToSession = session => linkTo({ session });

/** A cursor belongs to one list and a stage or an order to one state, so they are dropped unless `changes` has them. */
export const linkToList = changes => linkTo({ after: null, ...('state' in changes && { stage: null, order: null }), ...changes });

/** Returns '' for the first page, and nothing if this tab has not come from the page before. */
export const cursorBefore = cursor => earlierPages.get(cursor);

export function rememberPageBefore(next, cursor = '') {
  earlierPages.set(next, cursor);
}

/** Names the timer that the page has chosen by itself, since for a colleague it might choose another. */
export function completeAddress(timer) {
  if (linkTo({ timer }) !== location.search + location.hash) history.replaceState({ earlierPages }, '', linkTo({ timer }));
}

export function go(link) {
  if (link !== location.search) history.pushState({ earlierPages }, '', link);
  dispatchEvent(new Event('navigated'));
}

addEventListener('popstate', () => dispatchEvent(new Event('navigated')));
addEventListener('click', event => {
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute('href'));
});
