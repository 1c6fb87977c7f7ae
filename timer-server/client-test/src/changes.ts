import { Agent, request } from 'node:http';
import type { operations } from './openapi.js';

type Change = operations['change']['requestBody']['content']['application/json'];

const agent = new Agent({ keepAlive: true });

/** Returns the answer's status. A replay sends 2,000 of these a second, which is too many for `fetch`. */
export function sendChange(server: string, token: string, change: Change) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return new Promise<number | undefined>((resolve, reject) => {
    request(`${server}/v1/changes`, { method: 'POST', agent, headers }, (answer) => {
      answer.on('error', reject).on('end', () => resolve(answer.statusCode)).resume();
    })
      .on('error', reject)
      .end(JSON.stringify(change));
  });
}
