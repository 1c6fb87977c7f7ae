import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import type { components } from './openapi.js';

export type Timeout = components['schemas']['TimeoutWebhook'];
export type Delivery = { timeout: Timeout; body: string; headers: Record<string, string> };
export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

/** Verifies each webhook, keeps it, and answers with what `answer` gives. */
export async function startReceiver(secret: string) {
  const webhook = new Webhook(secret);
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return; // Its sender was killed.
    const headers = request.headers as Record<string, string>;
    const timeout = webhook.verify(body, headers) as Timeout;
    receiver.deliveries.push({ timeout, body, headers });
    response.end(await receiver.answer(timeout));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/timeouts`,
    deliveries: [] as Delivery[],
    answer: async (_: Timeout) => '',
    close: () => server.close().closeAllConnections(),
  };
  return receiver;
}
