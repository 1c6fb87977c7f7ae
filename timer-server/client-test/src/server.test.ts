import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import createClient from 'openapi-fetch';
import pLimit from 'p-limit';
import { Webhook } from 'standardwebhooks';
import { sendChange } from './changes.js';
import type { components, paths } from './openapi.js';
import { freePort, killAll, run, runServer, startRedis, startServer, until } from './processes.js';
import { type Receiver, startReceiver } from './receiver.js';
import { bySession, impliedTimeouts, type Message, readTrace, smallTrace, TIMEOUT_SECONDS } from './trace.js';

/** At this speed, a trace of whole minutes has no message within 1.5 s of a deadline, which outlasts a lost lease. */
const SPEED = Number(process.env.SPEED ?? 20);
const LEASE = '1s';

const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;
const [oldSecret, nextSecret] = [newSecret(), newSecret()];
const env = { CHAT_TOKEN: randomBytes(32).toString('hex'), IDLE_SECRET: oldSecret };
const manual = readFileSync('../../docs/server.md', 'utf8');
const idle = { params: { path: { timer: 'idle' } } };

let receiver: Receiver;
let examplePort: number;
let args: string[];
let servers: Awaited<ReturnType<typeof startServer>>[];
let clients: ReturnType<typeof createClient<paths>>[];

function examples(language: string): string[] {
  return [...manual.matchAll(new RegExp('```' + language + '\n(.*?)```', 'gs'))].map((block) => block[1]);
}

function deliveriesOf(sessionId: string) {
  return receiver.deliveries.filter(({ timeout }) => timeout.data.sessionId === sessionId);
}

// Two servers with the manual's configuration, in the midst of a rotation.
before(async () => {
  receiver = await startReceiver(nextSecret);
  examplePort = await freePort();
  writeFileSync('target/timers.yml', examples('yaml')[0]);
  args = [
    '--spring.config.import=target/timers.yml',
    `--spring.data.redis.url=redis://127.0.0.1:${await startRedis()}`,
    `--session-timer.lease=${LEASE}`,
    '--session-timer.command-timeout=10s',
    `--timer-server.webhooks.idle.url=${receiver.url}`,
    `--timer-server.webhooks.idle.secret=\${IDLE_SECRET},${nextSecret}`,
    `--timer-server.webhooks.reply.url=http://127.0.0.1:${examplePort}`,
    '--timer-server.webhooks.reply.secret=${IDLE_SECRET}',
  ];
  servers = await Promise.all([startServer(args, env), startServer(args, env)]);
  const headers = { authorization: `Bearer ${env.CHAT_TOKEN}` };
  clients = servers.map(({ url }) => createClient<paths>({ baseUrl: url, headers }));
});

after(() => {
  killAll();
  receiver.close();
});

test('the jar does not start while its token is a placeholder, and says so without a secret', async () => {
  const server = runServer(args, { IDLE_SECRET: oldSecret });

  assert.equal(await server.exited, 1);
  assert.match(server.output(), /timer-server.clients.chat.token is still a placeholder/);
  assert.ok(!server.output().includes(oldSecret) && !server.output().includes(nextSecret));
});

test('a timer started on one server is seen, snoozed and stopped through the other', async () => {
  const [one, other] = clients;
  const sessionId = 'chat/42?é';
  let current: boolean | undefined;
  receiver.answer = async ({ data: { eventId } }) => {
    const params = { ...idle.params, query: { sessionId, eventId } };
    current = (await other.GET('/v1/timers/{timer}/current', { params })).data?.current;
    return JSON.stringify({ snooze: '1h' });
  };

  const body = { sessionId, timeout: '0s', sequence: '9007199254740993', payload: { items: [1, null] } };
  assert.deepEqual((await one.POST('/v1/timers/{timer}/start', { ...idle, body })).data, { result: 'started' });

  await until('it is snoozed', async () => {
    const { data } = await other.GET('/v1/timers/{timer}/status', { params: { ...idle.params, query: { sessionId } } });
    return current !== undefined && data?.state === 'pending';
  });
  const { data } = deliveriesOf(sessionId)[0].timeout;
  assert.deepEqual([current, data.sequence, data.payload], [true, body.sequence, body.payload]);
  assert.equal((await other.POST('/v1/timers/{timer}/stop', { ...idle, body: { sessionId } })).data?.result, 'stopped');

  const { error } = await one.POST('/v1/timers/{timer}/start', { ...idle, body: { sessionId, timeout: '30' } });
  assert.deepEqual([error?.status, error?.field], [400, 'timeout']);
});

test('during a rotation the old and the new secret both verify, and nothing else does', async () => {
  receiver.answer = async () => '';
  await clients[0].POST('/v1/timers/{timer}/start', { ...idle, body: { sessionId: 'signed 😀', timeout: '0s' } });
  await until('it fires', () => deliveriesOf('signed 😀').length > 0);

  const { body, headers, timeout } = deliveriesOf('signed 😀')[0];
  assert.equal(headers['webhook-id'], timeout.data.eventId);
  assert.deepEqual(new Webhook(oldSecret).verify(body, headers), timeout);
  assert.deepEqual(new Webhook(nextSecret).verify(body, headers), timeout);
  assert.throws(() => new Webhook(newSecret()).verify(body, headers));
  assert.throws(() => new Webhook(oldSecret).verify(`${body} `, headers));
});

test("the manual's curl lines, sender and receiver work", async () => {
  const exampleEnv = { ...env, TIMERS: servers[0].url, HOST: '127.0.0.1', PORT: `${examplePort}` };
  examples('js').forEach((code) => writeFileSync(`target/${/^\/\/ (\S+)/.exec(code)![1]}`, code));
  const exampleReceiver = run('node', ['target/receiver.mjs'], exampleEnv);

  const curl = run('sh', ['-ec', examples('sh')[0]], exampleEnv);
  await curl.awaitOutput('{"result":"started"}');
  await curl.awaitOutput('"state":"pending"');

  const script = "import { onMessage } from './target/sender.mjs'; await onMessage('chat-42', 1, 'customer');";
  const sender = run('node', ['--input-type=module', '--eval', script], exampleEnv);
  assert.equal(await sender.exited, 0, sender.output());
  const reply = { params: { path: { timer: 'reply' } }, body: { sessionId: 'chat-42' } };
  assert.deepEqual((await clients[0].POST('/v1/timers/{timer}/fire-now', reply)).data, { changed: true });
  await exampleReceiver.awaitOutput('Closing chat-42, which was due at');
});

test('a replay gets exactly the timeouts that its trace implies, while one of two servers is killed', async (t) => {
  const trace = process.env.TRACE ? readTrace(process.env.TRACE) : smallTrace();
  const expected = impliedTimeouts(trace);
  const earlier = receiver.deliveries.length;
  const timeouts = () => new Map(receiver.deliveries.slice(earlier).map((each) => [each.headers['webhook-id'], each.timeout.data]));

  // Half way, the receiver holds its answers back for a moment, so that the server dies with deliveries in flight.
  let killed: Promise<void> | undefined;
  receiver.answer = async () => {
    if (receiver.deliveries.length - earlier >= expected.length / 2) {
      await (killed ??= setTimeout(300).then(() => void servers[0].child.kill('SIGKILL')));
    }
    return '';
  };

  async function send({ sessionId, sequence, isAgent }: Message, prefix: string) {
    const timeout = `${(TIMEOUT_SECONDS * 1000) / SPEED}ms`;
    const step: components['schemas']['Step'] = isAgent ? { action: 'start', timer: 'idle', timeout } : { action: 'stop', timer: 'idle' };
    const call = (server: number) => sendChange(servers[server].url, env.CHAT_TOKEN, { sessionId: prefix + sessionId, sequence, steps: [step] });
    assert.equal(await call(servers[0].child.killed ? 1 : sequence % 2).catch(() => call(1)), 200);
  }

  // A JVM that has just started would fall behind the trace.
  await Promise.all(Array.from({ length: 16 }, async (_, chat) => {
    for (let sequence = 0; sequence < Math.min(200, trace.length / 100); sequence++) {
      await send({ second: 0, sessionId: `${chat}`, sequence, isAgent: sequence % 4 < 2 }, 'warm-up ');
    }
    await send({ second: 0, sessionId: `${chat}`, sequence: 1000, isAgent: false }, 'warm-up ');
  }));

  const began = performance.now();
  const senders = pLimit(32);
  let worstLag = 0;
  await Promise.all(bySession(trace).map(async (chat) => {
    for (const second of new Set(chat.map((message) => message.second))) {
      const at = began + (second * 1000) / SPEED;
      await setTimeout(Math.max(0, at - performance.now()));
      // Together, so that on a busy machine other chats cannot come between them for as long as the timeout.
      await senders(async () => {
        for (const message of chat.filter((each) => each.second === second)) await send(message, 'replay ');
      });
      worstLag = Math.max(worstLag, performance.now() - at);
    }
  }));
  const page = `http://127.0.0.1:${[...servers[1].output().matchAll(/started on port (\d+)/g)][1][1]}/actuator/sessiontimers`;
  await until('no timer is left', async () => {
    const { pending, backlog, firing } = ((await (await fetch(page)).json()) as any).timers.idle;
    return pending + backlog + firing === 0;
  });

  const repeats = receiver.deliveries.length - earlier - timeouts().size;
  t.diagnostic(`${trace.length} messages, none more than ${Math.round(worstLag)} ms late`);
  t.diagnostic(`${timeouts().size} timeouts by webhook-id, of ${expected.length} implied, and ${repeats} repeats`);
  assert.equal(await servers[0].exited, null);
  const got = [...timeouts().values()].map(({ sessionId, sequence }) => `${sessionId} ${sequence}`);
  const hint = worstLag > 30_000 / SPEED ? `The timeouts differ, and the replay fell behind. Try SPEED=${SPEED / 2}.` : undefined;
  assert.deepEqual(got.sort(), expected.map((each) => `replay ${each}`).sort(), hint);
});
