// A trace of chat messages, and the timeouts that it implies.
import { readFileSync } from 'node:fs';

export type Message = { second: number; sessionId: string; sequence: number; isAgent: boolean };

/** An agent's message starts the timer unless it is running, and a customer's message stops it. */
export const TIMEOUT_SECONDS = 150;

export function readTrace(path: string): Message[] {
  const [header, ...rows] = readFileSync(path, 'utf8').trim().split(/\r?\n/);
  if (header !== 'second,session,sequence,role') throw new Error(`${path} must begin with second,session,sequence,role`);
  return rows.map((row) => {
    const [second, sessionId, sequence, role] = row.split(',');
    return { second: Number(second), sessionId, sequence: Number(sequence), isAgent: role === 'agent' };
  });
}

/** In each chat an agent writes twice. In every third, the customer answers at once. */
export function smallTrace(): Message[] {
  return Array.from({ length: 150 }, (_, chat) =>
    [true, true, false].slice(0, chat % 3 === 0 ? 3 : 2).map((isAgent, i) => ({
      second: Math.floor(chat / 5),
      sessionId: `chat-${chat}`,
      sequence: i + 1,
      isAgent,
    })),
  ).flat();
}

export function bySession(trace: Message[]): Message[][] {
  const chats = new Map<string, Message[]>();
  trace.forEach((message) => chats.set(message.sessionId, [...(chats.get(message.sessionId) ?? []), message]));
  return [...chats.values()];
}

/** Returns each timeout as the session and the number of the message that started its timer. */
export function impliedTimeouts(trace: Message[]): string[] {
  return bySession(trace).flatMap((chat) => {
    const fired: Message[] = [];
    let start: Message | undefined;
    for (const message of chat) {
      if (start && start.second + TIMEOUT_SECONDS <= message.second) {
        fired.push(start);
        start = undefined;
      }
      start = message.isAgent ? (start ?? message) : undefined;
    }
    return [...fired, ...(start ? [start] : [])].map(({ sessionId, sequence }) => `${sessionId} ${sequence}`);
  });
}
