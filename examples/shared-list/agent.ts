// A scripted AG-UI agent. It adds each thing that the prompt names to the list, slowly enough for
// the user to edit the list meanwhile.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

interface Input {
  threadId: string;
  runId: string;
  messages: { content: string }[];
  state: { items: { done: boolean }[] };
}

export async function agent(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { threadId, runId, messages, state } = (await json(request)) as Input;
  const send = (event: object): unknown => response.write(`data: ${JSON.stringify(event)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send({ type: 'RUN_STARTED', threadId, runId });

  const things = String(messages.at(-1)?.content)
    .split(',')
    .map((text) => text.trim())
    .filter(Boolean);
  for (const text of things) {
    const value = { id: crypto.randomUUID(), text, done: false };
    send({ type: 'STATE_DELTA', delta: [{ op: 'add', path: '/items/-', value }] });
    await sleep(1000);
  }
  const ticked = state.items.filter(({ done }) => done).length;
  const delta = `The list had ${state.items.length} items, ${ticked} of them ticked. I added ${things.length}.`;
  send({ type: 'TEXT_MESSAGE_CHUNK', messageId: runId, role: 'assistant', delta });
  send({ type: 'RUN_FINISHED', threadId, runId });
  response.end();
}
