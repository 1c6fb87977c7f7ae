// The tenants, their rules in words, and the links that begin a chat with one of them.
import { newChatLink } from './address.js';
import { getTenants, outlastingOutages } from './api.js';
import { $, element, setText } from './dom.js';

const WEEK = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

let tenants = [];
let shown = {};

export const tenantNamed = (name) => tenants.find((tenant) => tenant.name === name);

export async function setUpTenants() {
  tenants = await outlastingOutages(getTenants);
  $('#tenants').append(...tenants.map(({ name }) => element('a', { href: newChatLink(name), title: `New chat with ${name}` }, name)));
  showTenant(shown);
}

export function showTenant(chat) {
  shown = chat;
  const tenant = tenantNamed(chat.tenant);
  if (!tenant) return;
  for (const link of document.querySelectorAll('#tenants a')) link.ariaCurrent = String(link.text === tenant.name);
  $('#new-chat').href = newChatLink(tenant.name);
  setText($('#customer-idle small'), idleRule(tenant));
  setText($('#agent-reply small'), replyRule(tenant));
}

const idleRule = ({ warnMillis, closeMillis }) =>
  (warnMillis === null ? `No warning, closes after ${span(closeMillis)}` : `Warns after ${span(warnMillis)}, closes ${span(closeMillis)} later`);

const replyRule = ({ replyMillis, urgentReplyMillis, office }) =>
  `${span(replyMillis)}, or ${span(urgentReplyMillis)} if urgent, ${office ? officeHours(office) : 'at any hour'}`;

function officeHours({ days, opens, closes }) {
  const numbers = days.map((day) => WEEK.findIndex((name) => day.startsWith(name.toUpperCase())));
  const inARow = numbers.length > 2 && numbers.every((number, index) => number === numbers[0] + index);
  const names = numbers.map((number) => WEEK[number]);
  return `counting only ${inARow ? `${names[0]}–${names.at(-1)}` : names.join(', ')} ${opens.slice(0, 5)}–${closes.slice(0, 5)}`;
}

function span(millis) {
  if (millis % 3_600_000 === 0) return `${millis / 3_600_000} h`;
  return millis % 60_000 === 0 ? `${millis / 60_000} min` : `${millis / 1000} s`;
}
