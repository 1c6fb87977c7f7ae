// A chat is a workflow with one timer, which each message replaces. The webhook is a local activity, which saves a
// round trip through the server.
import { condition, defineSignal, defineUpdate, proxyLocalActivities, setHandler } from '@temporalio/workflow';

const { post } = proxyLocalActivities({ startToCloseTimeout: '15s' });

export async function chat() {
  let last;
  const onMessage = (message) => {
    const isNew = message.sequence > (last?.sequence ?? 0);
    last = isNew ? message : last;
    return isNew;
  };
  setHandler(defineUpdate('apply'), onMessage);
  setHandler(defineSignal('queue'), onMessage);

  await condition(() => last !== undefined);
  for (;;) {
    const awaited = last;
    const wait = awaited.timeoutMillis ?? Math.max(1, awaited.deadlineMillis - Date.now());
    if (!(await condition(() => last !== awaited, wait))) {
      await post(awaited);
      return;
    }
  }
}
