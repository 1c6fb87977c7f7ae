// What every subject in Node shares: the harness's clock and session ids, and its requests, one on each line.
import { createInterface } from 'node:readline';

const hex = (number, digits) => number.toString(16).padStart(digits, '0');

export const nowMicros = () => Math.round((performance.timeOrigin + performance.now()) * 1000);
export const sessionId = (number) => `${hex(Math.imul(number, 0x9e3779b1) >>> 0, 8)}-0000-0000-0000-${hex(number, 12)}`;

const deliveries = [];
let failure;

export const noteDelivery = (id) => deliveries.push({ session: parseInt(id.slice(-12), 16), at: nowMicros() });

export const deliveryQuestions = {
  DELIVERY_COUNT: () => deliveries.length,
  DELIVERIES: () => deliveries.splice(0),
};

/** For what fails outside a request. Every later request is answered with it. */
export const fail = (error) => (failure = error);

/** Answers each request by its type, until the harness closes the input. */
export async function serve(answers) {
  for await (const line of createInterface({ input: process.stdin })) {
    try {
      if (failure) {
        throw failure;
      }
      const request = JSON.parse(line);
      console.log(JSON.stringify({ reply: await answers[request.type](request) }));
    } catch (error) {
      console.error(error);
      console.log(JSON.stringify({ error: String(error) }));
    }
  }
}
