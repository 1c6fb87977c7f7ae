// Stands in for a load balancer: knows which instances are up, and sends requests to them in turn.
import { every, sleep } from './time.js';

/** Each has an origin, a name and `up`, which is undefined until it has been asked. */
export const instances = [];

let turn = 0;
const discovered = discover();

async function discover() {
  const { name, ports } = await send({ origin: location.origin }, 'GET', '/api/instance').then((reply) => reply?.body ?? {});
  if (!ports) return sleep(1000).then(discover);
  const origins = ports.length > 1 ? ports.map((port) => `http://${location.hostname}:${port}`) : [location.origin];
  // An instance that is down cannot tell its name, but its place among the ports does.
  instances.push(...origins.map((origin, index) => ({ origin, name: origin === location.origin ? name : `chat-${index + 1}` })));
  instances.forEach((instance) => every(1000, () => answers(instance)));
}

/** Returns the status and body from the first instance that answers. The request must be safe to repeat. */
export async function sendToAny(method, path, body) {
  await discovered;
  const first = turn++;
  const candidates = instances.filter((instance) => instance.up !== false);
  for (let i = 0; i < candidates.length; i++) {
    const reply = await send(candidates[(first + i) % candidates.length], method, path, body);
    if (reply) return reply;
  }
  throw new Error('No instance is up. The timers wait in Redis until one is back.');
}

/** The origin of an instance that answers at this moment, the preferred one if it does. Undefined if none does. */
export async function liveOrigin(preferred) {
  await discovered;
  for (const instance of [...instances.filter(({ origin }) => origin === preferred), ...instances]) {
    if (instance.up !== false && (await answers(instance))) return instance.origin;
  }
}

async function answers(instance) {
  const reply = await send(instance, 'GET', '/api/instance');
  instance.name = reply?.body.name ?? instance.name;
  instance.up = Boolean(reply);
  return instance.up;
}

/** Returns nothing, and marks the instance as down, if no whole reply comes. */
async function send(instance, method, path, body) {
  try {
    const response = await fetch(instance.origin + path, {
      method,
      headers: body ? { 'Content-Type': 'application/json' } : {},
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(8000),
    });
    const isJson = response.headers.get('Content-Type')?.includes('json');
    return { status: response.status, body: isJson ? await response.json() : {} };
  } catch {
    instance.up = false;
  }
}
