// The address names the chat (?chat=), its tenant (?tenant=) and the idle chats (#crowd=), so that a reload or another
// instance finds them.

export const DEFAULT_TENANT = 'acme';

export const randomId = () => Math.random().toString(36).slice(2, 8);

export const chatLink = (id) => `/?${new URLSearchParams({ chat: id })}`;
export const historyLink = (id) => `/actuator/sessiontimers/ui?${new URLSearchParams({ session: id })}`;
export const newChatLink = (tenant) => (tenant === DEFAULT_TENANT ? '/' : `/?${new URLSearchParams({ tenant })}`);

export const tenantInAddress = () => new URLSearchParams(location.search).get('tenant') || undefined;
export const chatInAddress = () => new URLSearchParams(location.search).get('chat');
export const crowdInAddress = () => location.hash.match(/^#crowd=(\w{1,16})$/)?.[1];

export const putChatInAddress = (id, tenant) => replace(`/?${new URLSearchParams({ chat: id, ...(tenant && { tenant }) })}${location.hash}`);
export const putCrowdInAddress = (id) => replace(`/${location.search}#crowd=${id}`);

const replace = (path) => history.replaceState(null, '', location.origin + path);
