// Starts servers that never outlive this process, and waits for them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export const HOST = '127.0.0.1';

const START_LIMIT_MILLIS = 120_000;

// The read returns when this process's end of the pipe closes, which the kernel does however the process ends.
const WATCHDOG = 'trap "" HUP INT; "$@" & read -r line; kill -s "$0" $!; wait';

const running = [];

export function launch(command, environment = {}, endingSignal = 'KILL') {
  const options = { stdio: ['pipe', 2, 2], env: { ...process.env, ...environment } };
  running.push(spawn('sh', ['-c', WATCHDOG, endingSignal, ...command], options));
}

export function stopAll() {
  running.forEach((child) => child.stdin.end());
  return Promise.all(running.map((child) => once(child, 'exit')));
}

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** Returns what the attempt returns, once it does not throw. */
export async function whenUp(attempt) {
  const limit = Date.now() + START_LIMIT_MILLIS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > limit) {
        throw error;
      }
      await sleep(200);
    }
  }
}
