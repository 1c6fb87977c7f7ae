// Stands in for a load balancer: calls go in turn to the instances that are up.

const instances = [];
let turn = 0;

/** Asks every instance whether it is up, and returns them all. */
export async function checkInstances() {
  if (instances.length === 0) {
    const { ports } = await (await send(location.origin, 'GET', '/api/instance')).json();
    const origins = ports.length > 1 ? ports.map((port) => `http://${location.hostname}:${port}`) : [location.origin];
    instances.push(...origins.map((origin) => ({ origin, name: new URL(origin).host, up: false })));
  }
  await Promise.all(instances.map(async (instance) => {
    try {
      instance.name = (await (await send(instance.origin, 'GET', '/api/instance')).json()).name;
      instance.up = true;
    } catch {
      instance.up = false;
    }
  }));
  return instances;
}

const chatPath = (id) => `/api/sessions/${encodeURIComponent(id)}`;

export const getChat = (id) => call('GET', chatPath(id));
export const postMessage = (id, from, text) => call('POST', `${chatPath(id)}/messages`, { from, text });
export const setHold = (id, hold) => call(hold ? 'PUT' : 'DELETE', `${chatPath(id)}/hold`);
export const getTimeouts = () => call('GET', '/api/timeouts');

async function call(method, path, body) {
  const up = instances.filter((instance) => instance.up);
  if (up.length === 0) throw new Error('No instance is up. The timers wait in Redis until one is back.');
  const instance = up[turn++ % up.length];
  let response;
  try {
    response = await send(instance.origin, method, path, body);
  } catch {
    instance.up = false;
    // A message may have been stored before the instance went, so only the user sends it again.
    if (method === 'POST') throw new Error(`${instance.name} did not answer. If your message does not appear, send it again.`);
    return call(method, path, body);
  }
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? `${instance.name} answered ${response.status}.`), { status: response.status });
}

function send(origin, method, path, body) {
  return fetch(origin + path, {
    method,
    headers: body ? { 'Content-Type': 'application/json' } : {},
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(8000),
  });
}
