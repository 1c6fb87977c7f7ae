// The timer server, with default settings. A message is one change.
import { randomBytes } from 'node:crypto';
import { httpClient } from './http.js';
import { freePorts, HOST, launch, whenUp } from './processes.js';

export async function start({ receiverPort, command }) {
  const [port, managementPort] = await freePorts(2);
  const token = randomBytes(32).toString('hex');
  const webhook = { url: `http://${HOST}:${receiverPort}/`, secret: `whsec_${randomBytes(32).toString('base64')}` };
  const settings = {
    server: { address: HOST, port },
    'management.server.port': managementPort,
    'session-timer.timers': { 'customer-idle': { timeout: '1h' }, 'agent-reply': { timeout: '1h' } },
    'timer-server': { clients: { desk: { token } }, webhooks: { 'customer-idle': webhook, 'agent-reply': webhook } },
  };
  // An orderly end writes the flight recording.
  launch(command, { SPRING_APPLICATION_JSON: JSON.stringify(settings) }, 'TERM');

  const send = httpClient(port, `authorization: Bearer ${token}\r\n`);
  const ping = () => send('GET', '/v1/ping');
  await whenUp(ping);

  async function apply({ sessionId, sequence, stop, start, deadlineMillis, payload }) {
    const deadline = deadlineMillis && new Date(deadlineMillis).toISOString();
    const steps = [
      { action: 'stop', timer: stop },
      { action: 'start', timer: start, deadline, payload },
    ];
    const answer = await send('POST', '/v1/changes', { sessionId, sequence, steps });
    if (!answer.includes('"started"')) {
      throw new Error(`The message of session ${sessionId} took no effect: ${answer}`);
    }
  }
  return { apply, queue: apply, ping };
}
