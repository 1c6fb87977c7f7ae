// BullMQ behind the requests of Request.java. A "thread" here is one of that many concurrent loops.
// Usage: node subject.js <port of a Redis on loopback> <plain or desk> [milliseconds that a handler takes]
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { deliveryQuestions, fail, noteDelivery, nowMicros, serve, sessionId } from '../harness.mjs';

const LONG_TIMEOUT_MILLIS = 3_600_000;
const BULK = 100;
const PAYLOAD = 'p'.repeat(200);
const desk = process.argv[3] === 'desk';
const handlerMillis = Number(process.argv[4] ?? 0);

const connect = () => new Redis({ host: '127.0.0.1', port: Number(process.argv[2]), maxRetriesPerRequest: null });
const delayUntil = (deadline) => Math.max(0, Math.floor(deadline / 1000) - Date.now());

const queue = new Queue('timeouts', {
  connection: connect(),
  defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
});
const worker = new Worker(
  'timeouts',
  async (job) => {
    if (handlerMillis > 0) {
      await sleep(handlerMillis);
    }
    noteDelivery(job.id);
  },
  // Slow handlers get as many places as Session Timer has workers.
  { connection: connect(), concurrency: handlerMillis > 0 ? 8 : 100 },
);
worker.on('error', fail);

let messages = 0;

/** A desk has two timers on a chat, and gives each start a sequence number and a payload. */
const jobId = (session, timer) => (desk ? `${timer}-${sessionId(session)}` : sessionId(session));
const job = (session, delay, timer = 'customer-idle') => ({
  name: 'timeout',
  data: desk ? { sequence: ++messages, payload: PAYLOAD } : {},
  opts: { jobId: jobId(session, timer), delay },
});
const start = ({ name, data, opts }) => queue.add(name, data, opts);

async function stop(session, timer) {
  if ((await queue.remove(jobId(session, timer))) !== 1) {
    throw new Error(`The stop of session ${sessionId(session)} took no effect`);
  }
}

/** Two calls, or for a desk two messages: the customer's and the agent's. */
async function stopAndStart(session) {
  await stop(session, 'customer-idle');
  if (desk) {
    await start(job(session, LONG_TIMEOUT_MILLIS, 'agent-reply'));
    await stop(session, 'agent-reply');
  }
  await start(job(session, LONG_TIMEOUT_MILLIS));
}

/** Runs `loop` that many times at once; each returns how many calls it made. */
async function concurrently(size, loop) {
  const began = performance.now();
  const calls = await Promise.all(Array.from({ length: size }, (_, lane) => loop(lane, began)));
  return { calls: calls.reduce((sum, each) => sum + each), seconds: (performance.now() - began) / 1000 };
}

function load(first, count, until, delay) {
  let next = 0;
  return concurrently(4, async () => {
    let started = 0;
    while (next < count && nowMicros() < until) {
      const jobs = Array.from({ length: Math.min(BULK, count - next) }, () => job(first + next++, delay()));
      await queue.addBulk(jobs);
      started += jobs.length;
    }
    return started;
  });
}

async function pace({ first, count, deadline, spacing, lead }) {
  for (let i = 0; i < count; i++) {
    const due = deadline + i * spacing;
    const wait = due - lead - nowMicros();
    if (wait > 0) {
      await sleep(wait / 1000);
    }
    start(job(first + i, delayUntil(due))).catch(fail);
  }
}

const answers = {
  Fill: ({ first, count }) => load(first, count, Infinity, () => LONG_TIMEOUT_MILLIS),
  LoadWithOneDeadline: ({ first, count, deadline, until }) => load(first, count, until, () => delayUntil(deadline)),
  Pace: (request) => {
    pace(request);
    return true;
  },
  StopAndStart: ({ pending, threads, millis }) =>
    concurrently(threads, async (lane, began) => {
      let calls = 0;
      while (performance.now() - began < millis) {
        await stopAndStart(randomInt(Math.floor(pending / threads)) * threads + lane);
        calls += 2;
      }
      return calls;
    }),
  Ask: ({ question }) => questions[question](),
};

const questions = {
  ...deliveryQuestions,
  // V8 does not tell, so the warm-up goes by the rate alone.
  COMPILER_MILLIS: () => 0,
};

await serve(answers);
process.exit(0);
