// The address names the chat (?chat=) and the idle chats (#crowd=), so that a reload or another instance finds them.
// Until a chat has its first message, it names the tenant (?tenant=) instead.

const DEFAULT_TENANT = 'acme';

export const randomId = () => Math.random().toString(36).slice(2, 8);

export const chatLink = (id) => `/?${new URLSearchParams({ chat: id })}`;
export const historyLink = (id) => `/actuator/sessiontimers/ui#${new URLSearchParams({ session: id })}`;
export const newChatLink = (tenant) => (tenant === DEFAULT_TENANT ? '/' : `/?${new URLSearchParams({ tenant })}`);

export const tenantInAddress = () => new URLSearchParams(location.search).get('tenant') || DEFAULT_TENANT;
export const chatInAddress = () => new URLSearchParams(location.search).get('chat');
export const crowdInAddress = () => location.hash.match(/^#crowd=(\w{1,16})$/)?.[1];

export const putChatInAddress = (id) => replace(chatLink(id) + location.hash);
export const putCrowdInAddress = (id) => replace(`/${location.search}#crowd=${id}`);

const replace = (path) => history.replaceState(null, '', location.origin + path);
