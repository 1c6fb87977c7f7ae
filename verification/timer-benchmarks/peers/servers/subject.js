// One server behind the requests of ServerMeasurements.java. The load and the receiver are the same for all.
// Usage: node subject.js <starter, restate or temporal> <a directory for its data> [the timer server's command]
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { deliveryQuestions, fail, noteDelivery, nowMicros, serve, sessionId } from '../harness.mjs';
import { HOST, stopAll } from './processes.js';

const LONG_TIMEOUT_MILLIS = 3_600_000;
const LOADING_CALLS = 64;
const PAYLOAD = 'p'.repeat(200);

const receiver = createServer({ keepAliveTimeout: LONG_TIMEOUT_MILLIS }, (request, response) => {
  let body = '';
  request.on('data', (chunk) => (body += chunk));
  request.on('end', () => {
    const { data } = JSON.parse(body);
    if (data.payload !== PAYLOAD) {
      fail(new Error(`Session ${data.sessionId} came without its payload`));
    }
    noteDelivery(data.sessionId);
    response.writeHead(204).end();
  });
});
await once(receiver.listen({ host: HOST, port: 0, backlog: 4096 }), 'listening');

const [name, directory, ...command] = process.argv.slice(2);
const { start } = await import(`./${name}.js`);
const system = await start({ receiverPort: receiver.address().port, directory, command });

let sequence = 0;
const agentWroteLast = new Set();

/** The agent and the customer take turns. Each message stops one timer of the chat and starts the other. */
function message(session, deadline) {
  const fromCustomer = deadline === undefined && agentWroteLast.delete(session);
  if (deadline === undefined && !fromCustomer) {
    agentWroteLast.add(session);
  }
  return {
    sessionId: sessionId(session),
    sequence: ++sequence,
    stop: fromCustomer ? 'customer-idle' : 'agent-reply',
    start: fromCustomer ? 'agent-reply' : 'customer-idle',
    ...(deadline === undefined ? { timeoutMillis: LONG_TIMEOUT_MILLIS } : { deadlineMillis: deadline / 1000 }),
    payload: PAYLOAD,
  };
}

/** Runs that many loops at once. Each calls for as long as `goesOn` says. */
async function concurrently(size, goesOn, call) {
  const began = performance.now();
  let calls = 0;
  const loop = async (lane) => {
    while (goesOn(calls, performance.now() - began)) {
      await call(lane, calls++);
    }
  };
  await Promise.all(Array.from({ length: size }, (_, lane) => loop(lane)));
  return { calls, seconds: (performance.now() - began) / 1000 };
}

async function pace({ first, count, deadline, spacing, lead }) {
  for (let i = 0; i < count; i++) {
    const due = deadline + i * spacing;
    const wait = due - lead - nowMicros();
    if (wait > 0) {
      await sleep(wait / 1000);
    }
    (system.queueExact ?? system.queue)(message(first + i, due)).catch(fail);
  }
}

const calls = {
  APPLIED: (session) => system.apply(message(session)),
  QUEUED: (session) => system.queue(message(session)),
  EMPTY: () => system.ping(),
};

const answers = {
  // No two loops share a chat, so every message must take effect.
  Calls: ({ kind, chats, loops, millis }) =>
    concurrently(
      loops,
      (_, passed) => passed < millis,
      (lane) => calls[kind](randomInt(chats / loops) * loops + lane),
    ),
  LoadWithOneDeadline: ({ first, count, deadline, until }) =>
    concurrently(
      LOADING_CALLS,
      (started) => started < count && nowMicros() < until,
      (_, index) => system.apply(message(first + index, deadline)),
    ),
  Pace: (request) => {
    pace(request);
    return true;
  },
  Ask: ({ question }) => deliveryQuestions[question](),
};

await serve(answers);
await stopAll();
process.exit(0);
