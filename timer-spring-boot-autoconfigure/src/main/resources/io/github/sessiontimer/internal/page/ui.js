// Keeps the page in step with its address and with the endpoint.
import { completeAddress, go, linkToList, linkToSession, view } from './ui-address.js';
import { read } from './ui-api.js';
import { learnAccess } from './ui-button.js';
import { $, element, show } from './ui-dom.js';
import { setRedisTime } from './ui-format.js';
import { showGroups } from './ui-groups.js';
import { readList, showList } from './ui-list.js';
import { letFailureExpire, report } from './ui-outcome.js';
import { readSession, showSession } from './ui-session.js';
import { showTimers } from './ui-timers.js';

const REFRESH_MILLIS = 3000;
/** To find the longest paused, the endpoint reads all that are paused. */
const SORTED_REFRESH_MILLIS = 30_000;
let latestRefresh = 0;
let nextRefresh;
let shownAt;
let shown = {};

async function refresh() {
  clearTimeout(nextRefresh);
  if (document.hidden) return;
  const mine = ++latestRefresh;
  const wanted = { state: 'pending', ...view() };
  try {
    const [overview, { now }] = await Promise.all([read(''), read('/time'), learnAccess()]);
    wanted.timer ||= busiest(overview.timers);
    const [list, session] = await Promise.all([
      readList(wanted).catch(keepBadInput),
      wanted.session && readSession(wanted.session).catch(keepBadInput),
    ]);
    if (mine !== latestRefresh) return;
    completeAddress(wanted.timer);
    setRedisTime(now);
    showTimers(overview, wanted.timer);
    showGroups(overview);
    showList(wanted, list, overview.suspendedGroups);
    showSession(wanted.session, session);
    follow(wanted);
    showProblem(null);
    letFailureExpire();
  } catch (problem) {
    if (mine !== latestRefresh) return;
    showProblem(problem);
  }
  nextRefresh = setTimeout(refresh, wanted.order ? SORTED_REFRESH_MILLIS : REFRESH_MILLIS);
}

function busiest(timers) {
  const size = name => timers[name].pending + timers[name].paused + timers[name].dead;
  return Object.keys(timers).sort((a, b) => size(b) - size(a))[0];
}

/** Bad input is shown in the section that asked for it, and the rest of the page goes on. */
function keepBadInput(refusal) {
  if (refusal.status !== 400) throw refusal;
  return refusal;
}

/** Brings the fields and the focus along when the view has changed. */
function follow(wanted) {
  const changed = name => wanted[name] !== shown[name];
  if (changed('group')) $('#filter input').value = wanted.group ?? '';
  if (changed('session')) $('#search input').value = wanted.session ?? '';
  if (changed('session') && wanted.session) $('#session-title').focus();
  else if (changed('session')) $('#list-title').focus({ preventScroll: true });
  else if (shown.timer && (changed('timer') || changed('after') || (changed('group') && $('#groups:focus-within')) || (changed('state') && !$('#list:focus-within')))) $('#list-title').focus();
  shown = wanted;
}

function showProblem(problem) {
  if (!problem) shownAt = new Date();
  $('main').classList.toggle('stale', Boolean(problem));
  show($('#problem'), problem && [
    element('strong', {}, problem.summary),
    element('p', {}, problem.message),
    element('p', {}, `${shownAt ? `What you see is from ${shownAt.toLocaleTimeString()}. ` : ''}The page keeps trying.`),
  ]);
}

/** Spaces around a pasted name are dropped, unless the name really has them. */
function onSubmit(form, exists, linkTo) {
  form.addEventListener('submit', async event => {
    event.preventDefault();
    const typed = form.elements.text.value;
    const exact = typed === typed.trim() || await exists(typed).catch(() => false);
    go(linkTo(exact ? typed : typed.trim()));
  });
}

onSubmit($('#search'), id => readSession(id).then(session => Object.values(session).some(part => part.length > 0)), linkToSession);
onSubmit($('#filter'), id => read('/group', { id }).then(({ count }) => count > 0), group => linkToList({ group }));
addEventListener('navigated', () => {
  report('');
  refresh();
});
addEventListener('written', refresh);
document.addEventListener('visibilitychange', refresh);
refresh();
