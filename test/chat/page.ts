// Runs in the browser: chats in mid-run, with every kind of thing that could outlive them.
import { Subject } from 'rxjs';
import { createSession, type AgentEvent } from '#core';
import '#elements/define';

const events: AgentEvent[] = [
  { type: 'session.updated', info: { accent: 'teal' } },
  { type: 'message.delta', kind: 'text', delta: 'Some **words**\n\n```js\nlet a;\n```\n' },
  { type: 'tool.start', callId: 'a', name: 'exec' },
  { type: 'tool.output', callId: 'a', delta: '\x1b[32mok\n' },
  { type: 'tool.start', callId: 'b', name: 'own' },
  { type: 'message.delta', kind: 'thinking', delta: 'Hm' },
  { type: 'ask.opened', ask: { id: 'ask', kind: 'approval', callId: 'a' } },
];

export const counts = { subscriptions: 0, renderers: 0, timers: 0, mounted: 0 };

const timers = new Set<number>();
const { setTimeout: realSet, clearTimeout: realClear } = window;
const settle = (id: number) => timers.delete(id) && counts.timers--;
window.clearTimeout = (id) => (settle(id), realClear(id));
window.setTimeout = (callback, ms) => {
  const id = realSet(() => (settle(id), callback()), ms);
  timers.add(id);
  counts.timers++;
  return id;
};

const output = new Subject<AgentEvent>();
// It outlives the chats, so anything that it still points to would stay too.
const session = createSession({ runner: () => output });
const subscribe = session.subscribe;
session.subscribe = (listener) => {
  const unsubscribe = subscribe(listener);
  counts.subscriptions++;
  return () => (counts.subscriptions--, unsubscribe());
};

function own() {
  counts.renderers++;
  counts.mounted++;
  return { dispose: () => counts.renderers-- };
}

const painted = () => new Promise((resolve) => requestAnimationFrame(() => realSet(resolve)));

export async function start() {
  await session.send('Go');
  await painted();
  for (const event of events) output.next(event);
}

export async function show(count: number) {
  const chats = Array.from({ length: count }, () =>
    Object.assign(document.createElement('agent-chat'), { session, renderers: { tools: { own } } }),
  );
  document.body.replaceChildren(...chats);
  await painted();
}
