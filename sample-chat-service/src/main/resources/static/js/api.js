// The service's routes. Each call is safe to repeat: a message has a key, and is stored once however often it is sent.
// A hold or a priority names the chat's revision, and changes no later one.
import { DEFAULT_TENANT, tenantInAddress } from './address.js';
import { sendToAny } from './instances.js';
import { sleep } from './time.js';

export const NEW_CHAT = { state: 'new', tenant: tenantInAddress() ?? DEFAULT_TENANT, timers: {}, messages: [] };

const chatPath = (id) => `/api/sessions/${encodeURIComponent(id)}`;

export const getChat = (id) => call('GET', chatPath(id)).catch((error) => (error.status === 404 ? NEW_CHAT : Promise.reject(error)));
export const postMessage = (id, message) => call('POST', `${chatPath(id)}/messages`, message);
export const setHold = (id, hold, revision) => call(hold ? 'PUT' : 'DELETE', `${chatPath(id)}/hold?revision=${revision}`);
export const setPriority = (id, priority, revision) => call('PUT', `${chatPath(id)}/priority/${priority}?revision=${revision}`);
export const getTenants = () => call('GET', '/api/tenants');
export const importBatch = (name) => call('PUT', `/api/imports/${name}`);
export const getBacklog = () => call('GET', '/api/backlog');
export const getTimeouts = () => call('GET', '/api/timeouts');

/** Repeats the call for as long as Redis or every instance is down. Any other failure is thrown. */
export async function outlastingOutages(request) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (error.status && error.status !== 503) throw error;
      await sleep(1000);
    }
  }
}

async function call(method, path, content) {
  const { status, body } = await sendToAny(method, path, content);
  if (status === 200) return body;
  throw Object.assign(new Error(body.detail ?? `The service answered ${status}.`), { status });
}
