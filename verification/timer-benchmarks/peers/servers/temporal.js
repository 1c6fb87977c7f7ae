// Temporal: the server of its CLI, on a SQLite file that syncs every commit, and the worker of temporal-worker.js.
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Client, Connection, WithStartWorkflowOperation } from '@temporalio/client';
import { freePorts, HOST, launch, whenUp } from './processes.js';

const { resolve } = createRequire(import.meta.url);

export async function start({ receiverPort, directory }) {
  const [port] = await freePorts(1);
  const address = `${HOST}:${port}`;
  mkdirSync(directory, { recursive: true });
  launch(
    [
      ...['temporal', 'server', 'start-dev', '--headless', '--ip', HOST, '--port', port, '--log-level', 'error'],
      ...['--disable-config-file', '--db-filename', join(directory, 'temporal.db')],
      ...['--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=FULL'],
      ...['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
    ],
    { TEMPORAL_VERSION_CHECK_DISABLED: '1' },
  );
  const { workflow } = new Client({ connection: await whenUp(() => Connection.connect({ address })) });
  launch([process.execPath, resolve('./temporal-worker.js'), address, receiverPort]);

  const options = ({ sessionId }) => ({ workflowId: sessionId, taskQueue: 'chats' });

  async function apply(message) {
    const startWorkflowOperation = new WithStartWorkflowOperation('chat', {
      ...options(message),
      workflowIdConflictPolicy: 'USE_EXISTING',
    });
    if (!(await workflow.executeUpdateWithStart('apply', { args: [message], startWorkflowOperation }))) {
      throw new Error(`The message of session ${message.sessionId} took no effect`);
    }
  }

  let attempts = 0;
  await whenUp(() => apply({ sessionId: 'none', sequence: ++attempts, timeoutMillis: 3_600_000 }));
  return {
    apply,
    queue: (message) => workflow.signalWithStart('chat', { ...options(message), signal: 'queue', signalArgs: [message] }),
  };
}
