// A chat is a virtual object. A message makes a delayed call, which does nothing if a later message has come: that is
// less work than cancelling it.
// Usage: node restate-service.js <its port> <the receiver's port>
import { createServer } from 'node:http2';
import * as restate from '@restatedev/restate-sdk';
import { httpClient } from './http.js';
import { HOST } from './processes.js';

// The SDK needs this, and Node 20 lacks it.
Promise.withResolvers ??= () => {
  const deferred = {};
  deferred.promise = new Promise((resolve, reject) => Object.assign(deferred, { resolve, reject }));
  return deferred;
};

const [port, receiverPort] = process.argv.slice(2).map(Number);
const send = httpClient(receiverPort);

const chat = restate.object({
  name: 'chat',
  options: { journalRetention: 0 },
  handlers: {
    async message(context, message) {
      if (message.sequence <= ((await context.get('last'))?.sequence ?? 0)) {
        return false;
      }
      context.set('last', message);
      if (message.exact) {
        context.objectSendClient(chat, context.key).sleepAndFire(message);
        return true;
      }
      // Not context.date, which would cost a write. A replay does not compare the delay.
      const delay = message.timeoutMillis ?? Math.max(0, message.deadlineMillis - Date.now());
      context.objectSendClient(chat, context.key).fire(message.sequence, restate.rpc.sendOpts({ delay }));
      return true;
    },

    // Not context.run either: a webhook may come twice, as ours may.
    async fire(context, sequence) {
      const last = await context.get('last');
      if (last?.sequence === sequence) {
        await send('POST', '/', { data: last });
        context.clear('last');
      }
    },

    // A delayed call is rounded up to a whole second, and a sleep is not. Being shared, it holds up no message.
    sleepAndFire: restate.handlers.object.shared({ enableLazyState: true }, async (context, message) => {
      await context.sleep(Math.max(0, message.deadlineMillis - Date.now()));
      if ((await context.get('last'))?.sequence === message.sequence) {
        await send('POST', '/', { data: message });
      }
    }),
  },
});

createServer(restate.createEndpointHandler({ services: [chat] })).listen(port, HOST);
