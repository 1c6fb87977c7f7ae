// Calls the endpoint. The page is one of its routes, so its own address tells where the others are.

const ENDPOINT = location.origin + location.pathname.replace(/\/[^/]*$/, '');
const TIMEOUT_MILLIS = 20_000;

/** `summary` says whose trouble it is, and `message` is the endpoint's reason. Status 0 means that nothing answered. */
export class Refusal extends Error {
  constructor(status, reason = '') {
    super(reason);
    this.status = status;
    this.summary = {
      0: 'The application is not answering.',
      401: 'You are signed out. Reload the page to sign in.',
      403: 'You are not allowed to do this.',
      503: reason && 'Redis is away or has failed.',
    }[status] || (reason ? '' : `The application answered with status ${status}.`);
  }
}

export function read(path, parameters = {}) {
  return call(`${path}?${queryOf(parameters)}`);
}

export const queryOf = parameters => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));

/** Asks for the CSRF token each time, since it changes when the user signs in again. */
export async function write(path, body) {
  const post = csrf => call(path, { method: 'POST', body: JSON.stringify(body) }, csrf).catch(refusal => {
    // Only a 4xx shows that nothing was changed. A proxy may have given up waiting, or Redis may have failed half way.
    throw Object.assign(refusal, { mayHaveHappened: refusal.status < 400 || refusal.status >= 500 });
  });
  const csrf = await read('/ui-csrf');
  try {
    return await post(csrf);
  } catch (refusal) {
    // A host that is set up for a single-page application takes only the unmasked token, from its cookie.
    const [header] = Object.keys(csrf);
    const unmasked = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/)?.[1];
    if (refusal.status !== 403 || !header || !unmasked) throw refusal;
    return post({ [header]: unmasked });
  }
}

async function call(path, options = {}, csrf = {}) {
  // X-Requested-With keeps Spring Security from returning to this call, in place of the page, after a login.
  const headers = { Accept: 'application/json', 'X-Requested-With': 'XMLHttpRequest', ...csrf };
  if (options.body) headers['Content-Type'] = 'application/json';
  const signal = AbortSignal.timeout(TIMEOUT_MILLIS);
  const response = await fetch(ENDPOINT + path, { ...options, headers, signal, cache: 'no-store', redirect: 'manual' })
    .catch(() => Promise.reject(new Refusal(0)));
  if (response.type === 'opaqueredirect') throw new Refusal(401);
  if (response.status === 204) return null;
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  // The host's own error page has a `status`, and its `error` only repeats that in words.
  throw new Refusal(response.status, body?.status ? '' : body?.error);
}
