// Starts Redis, servers and the manual's examples, all on loopback.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';

const children: ChildProcess[] = [];

export function killAll() {
  children.forEach((child) => child.kill('SIGKILL'));
}
process.on('exit', killAll);

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function until(what: string, condition: () => boolean | Promise<boolean>) {
  const deadline = Date.now() + 180_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}`);
    await setTimeout(20);
  }
}

export function run(command: string, args: string[], env: Record<string, string> = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  children.push(child);
  let output = '';
  let ended = false;
  child.stdout.on('data', (text) => (output += text));
  child.stderr.on('data', (text) => (output += text));
  child.on('error', (error) => (output += error));
  const exited = new Promise<number | null>((resolve) => child.on('close', resolve));
  void exited.then(() => (ended = true));
  return {
    child,
    exited,
    output: () => output,
    async awaitOutput(text: string) {
      await until(`${command} writes '${text}'`, () => ended || output.includes(text));
      if (!output.includes(text)) throw new Error(`${command} ended without '${text}':\n${output}`);
    },
  };
}

export async function startRedis(): Promise<number> {
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--dir', 'target'];
  await run(process.env.REDIS_SERVER ?? 'redis-server', args).awaitOutput('Ready to accept');
  return port;
}

export function runServer(args: string[], env: Record<string, string>) {
  const jvm = ['-Xmx256m', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-jar', '../target/timer-server.jar'];
  return run('java', [...jvm, '--server.address=127.0.0.1', '--server.port=0', ...args], env);
}

export async function startServer(args: string[], env: Record<string, string>) {
  const server = runServer(args, env);
  await server.awaitOutput('that this instance handles');
  return { ...server, url: `http://127.0.0.1:${/started on port (\d+)/.exec(server.output())![1]}` };
}
