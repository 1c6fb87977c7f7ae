// Shows the instances, and leads every link to one that is up, as the one that served the page may have gone.
import { crowdStarted } from './crowd.js';
import { writesDone } from './current-chat.js';
import { $, element, replaceKeepingFocus, tinted, whenChanged } from './dom.js';
import { instances, liveOrigin } from './instances.js';

export function setUpLinks() {
  setInterval(() => show({ asked: instances.filter(({ up }) => up !== undefined), search: location.search }), 100);
  document.addEventListener('click', follow);
}

const show = whenChanged(({ asked, search }) => {
  replaceKeepingFocus($('#instances'), asked.map(({ name, origin, up }) => tinted(
    up ? element('a', { className: 'instance', href: `${origin}/${search}`, title: origin }, `${name} is up`)
      : element('a', { className: 'instance down', title: origin }, `${name} is down`),
    name)));

  // For the links that the browser follows by itself, such as one opened in a new tab.
  const origins = asked.filter(({ up }) => up).map(({ origin }) => origin);
  $('base').href = origins.length === 0 || origins.includes(location.origin) ? location.origin : origins[0];
});

/** Asks first, since an instance may have died unnoticed. With none up the page stays, and its banner says why. */
async function follow(event) {
  const link = event.target.closest('a[href]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  await Promise.all([writesDone, crowdStarted]); // Leaving would drop the messages that are still to be sent.
  const origin = await liveOrigin(link.origin);
  const hash = link.pathname === '/' ? location.hash : link.hash; // The idle chats stay on this page.
  if (origin) location.assign(origin + link.pathname + link.search + hash);
}
