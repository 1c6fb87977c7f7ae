// Usage: node temporal-worker.js <the server's address> <the receiver's port>
import { createRequire } from 'node:module';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { httpClient } from './http.js';

const [address, receiverPort] = process.argv.slice(2);
const send = httpClient(Number(receiverPort));

Runtime.install({ logger: new DefaultLogger('WARN') });
const worker = await Worker.create({
  connection: await NativeConnection.connect({ address }),
  taskQueue: 'chats',
  workflowsPath: createRequire(import.meta.url).resolve('./temporal-workflow.js'),
  activities: { post: (data) => send('POST', '/', { data }) },
  // Every chat stays in memory, so none is replayed.
  maxCachedWorkflows: 5000,
  maxConcurrentWorkflowTaskExecutions: 100,
});
await worker.run();
