// Restate: one server, which syncs its log as it does by default, and the service of restate-service.js.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { httpClient } from './http.js';
import { freePorts, HOST, launch, whenUp } from './processes.js';

const { resolve } = createRequire(import.meta.url);

export async function start({ receiverPort, directory }) {
  const [nodePort, adminPort, ingressPort, servicePort] = await freePorts(4);
  const config = join(directory, 'restate.toml');
  mkdirSync(directory, { recursive: true });
  writeFileSync(
    config,
    `base-dir = ${JSON.stringify(directory)}
     disable-telemetry = true
     log-filter = "warn"
     default-num-partitions = ${availableParallelism()}
     listen-mode = "tcp"
     bind-ip = "${HOST}"
     bind-port = ${nodePort}
     advertised-host = "${HOST}"
     admin = { bind-address = "${HOST}:${adminPort}", disable-web-ui = true }
     ingress = { bind-address = "${HOST}:${ingressPort}" }`,
  );
  const server = resolve(`@restatedev/restate-server-${process.platform}-${process.arch}/bin/restate-server`);
  launch([server, '--no-logo', '--config-file', config], { DO_NOT_TRACK: '1' });
  launch([process.execPath, resolve('./restate-service.js'), servicePort, receiverPort], { RESTATE_LOGGING: 'WARN' });

  const admin = httpClient(adminPort);
  await whenUp(() => admin('POST', '/deployments', { uri: `http://${HOST}:${servicePort}` }));
  const send = httpClient(ingressPort);
  await whenUp(() => send('POST', '/chat/none/fire', 0));

  return {
    async apply(message) {
      if ((await send('POST', `/chat/${message.sessionId}/message`, message)) !== 'true') {
        throw new Error(`The message of session ${message.sessionId} took no effect`);
      }
    },
    queue: (message) => send('POST', `/chat/${message.sessionId}/message/send`, message),
    queueExact: (message) => send('POST', `/chat/${message.sessionId}/message/send`, { ...message, exact: true }),
  };
}
