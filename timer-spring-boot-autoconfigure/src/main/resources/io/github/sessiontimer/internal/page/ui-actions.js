// What each button asks, sends and reports.
import { read, write } from './ui-api.js';
import { button, confirmed } from './ui-button.js';
import { groupName } from './ui-dom.js';
import { counted, number } from './ui-format.js';

const HANDLERS_GO_ON = 'A handler that has begun runs to its end.';

export function deliveryButton(timer, suspended) {
  const [label, consequence, outcome] = suspended
    ? ['Resume', 'What has fallen due meanwhile is due at once.', 'resumed']
    : ['Suspend', `No instance claims its timeouts until it is resumed. ${HANDLERS_GO_ON}`, 'suspended on all instances'];
  return button(label, timer, async () => {
    if (!await confirmed(`${label} delivery of ${timer}?`, consequence, label)) return null;
    await write(`/${timer}`, { action: label.toLowerCase() });
    return `Delivery of ${timer} is ${outcome}.`;
  }, 'delivery');
}

export function groupDeliveryButton(group, suspended) {
  const [verb, consequence, outcome] = suspended
    ? ['Resume', 'What has fallen due meanwhile is due at once, and takes turns with the other groups.', 'resumed']
    : ['Suspend', 'No instance claims its timeouts, of any timer, until it is resumed. They use no attempts meanwhile. '
      + `An ordered timer waits at the first of them, for all groups. ${HANDLERS_GO_ON}`, 'suspended on all instances'];
  return button(`${verb} group`, group, async () => {
    if (!await confirmed([`${verb} the group `, groupName(group), '?'], consequence, verb)) return null;
    await write('', { action: `${verb.toLowerCase()}-group`, group });
    return ['The group ', groupName(group), ` is ${outcome}.`];
  }, 'delivery');
}

export function fireNowButton(timer, sessionId, { state, stage }) {
  return ['PENDING', 'PAUSED', 'RETRYING'].includes(state) && button('Fire now', sessionId, async () => {
    if (!await confirmed(`Fire ${timer} of ${sessionId} now?`, `Its stage ${stage} becomes due at once.`, 'Fire now')) return null;
    // The call fires whichever stage is next, and that may have changed while the question was open.
    const current = (await read('/session', { id: sessionId })).timers[timer];
    if (current && current.stage !== stage) throw new Error(`The timer has gone on to its stage ${current.stage}, which was not fired.`);
    await write(`/${timer}/session`, { action: 'fire-now', sessionId });
    return `${sessionId} is due now.`;
  });
}

export function timerButtons(timer, sessionId, status) {
  const change = (label, consequence, done, key) => button(label, `${timer} of ${sessionId}`, async () => {
    if (!await confirmed(`${label} ${timer} of ${sessionId}?`, consequence, label)) return null;
    await write(`/${timer}/session`, { action: label.toLowerCase(), sessionId });
    return `${done} ${timer} of ${sessionId}.`;
  }, key);
  return status.state !== 'FIRED' && [
    fireNowButton(timer, sessionId, status),
    status.state === 'PAUSED'
      ? change('Resume', 'It runs for the time that it had left.', 'Resumed', 'pause')
      : change('Pause', `It keeps the time that it has left. ${HANDLERS_GO_ON}`, 'Paused', 'pause'),
    change('Stop', `That ends its stages, its retries and its dead letters. ${HANDLERS_GO_ON}`, 'Stopped'),
  ];
}

export function deadLetterButtons(timer, sessionId) {
  const change = (verb, done, consequence) => button(verb, sessionId, async () => {
    if (!await confirmed(`${verb} every dead letter of ${timer} for ${sessionId}?`, consequence, verb)) return null;
    await write(`/${timer}/dead-letters`, { action: verb.toLowerCase(), sessionId });
    return `${done} ${sessionId}.`;
  });
  return [change('Replay', 'Replayed', 'The handler runs again for each.'), change('Discard', 'Discarded', 'They will never be delivered.')];
}

export function stopSessionButton(sessionId) {
  return button('Stop all', sessionId, async () => {
    const consequence = `That ends their stages, their retries and their dead letters. ${HANDLERS_GO_ON}`;
    if (!await confirmed(`Stop all timers of ${sessionId}?`, consequence, 'Stop')) return null;
    const { changed } = await write('', { action: 'stop-session', sessionId });
    return `Stopped ${counted(changed, 'timer')}.`;
  });
}

export function eraseButton(sessionId) {
  return button('Erase', sessionId, async () => {
    const consequence = `That deletes its timers, dead letters, payloads, sequence numbers and history for good. ${HANDLERS_GO_ON}`;
    if (!await confirmed(`Erase ${sessionId} from Redis?`, consequence, 'Erase')) return null;
    await write('', { action: 'erase', sessionId });
    return `Erased ${sessionId}.`;
  });
}

/** Without a group, they are for the dead letters of all groups. */
export function allDeadLettersButtons(timer, group) {
  const all = (verb, done, consequence) => button(`${verb} all`, group ? `${timer} in ${group}` : timer, async () => {
    // The time is read before the count, so whatever has died by then is counted.
    const { now: diedBy } = await read('/time');
    const { count } = await read(`/${timer}/count`, { state: 'dead', group });
    const question = [`${verb} ${counted(count, 'dead letter')} of ${timer}`, ...group ? [' in the group ', groupName(group)] : [], '?'];
    if (!await confirmed(question, `${consequence} Any that die from now on are left alone.`, verb)) return null;
    const { changed } = await write(`/${timer}/dead-letters`, { action: `${verb.toLowerCase()}-all`, group, diedBy });
    return `${done} ${counted(changed, 'dead letter')}.`;
  });
  return [all('Replay', 'Replayed', 'Their handlers run again.'), all('Discard', 'Discarded', 'They will never be delivered.')];
}

export function stopGroupButton(group) {
  return button('Stop group', group, async () => {
    const { count, timers } = await read('/group', { id: group });
    if (count === 0) return ['The group ', groupName(group), ' has no timers.'];
    const parts = Object.entries(timers).filter(([, size]) => size).map(([name, size]) => `${number(size)} of ${name}`);
    const consequence = `It now has ${parts.join(', ')}, in every state, dead letters included. Any that it gains until then are stopped too. `
      + `${HANDLERS_GO_ON} Nothing keeps the application from starting the group's timers again.`;
    if (!await confirmed(['Stop all timers of the group ', groupName(group), '?'], consequence, 'Stop')) return null;
    const { changed } = await write('', { action: 'stop-group', group });
    return `Stopped ${counted(changed, 'timer')}.`;
  });
}
