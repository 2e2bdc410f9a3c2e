// Runs in the browser. Each mark becomes a trace event that carries the thread's CPU clock.
import { Subject } from 'rxjs';
import {
  conversationOf,
  createSession,
  reduceConversation,
  type AgentEvent,
} from '../../packages/core/src/index.js';
import '../../packages/elements/src/define.js';
import { mixedHistory, replyDeltas } from './workloads.js';

const deltasPerFrame = 4;
const frame = (): Promise<unknown> => new Promise(requestAnimationFrame);
const painted = (): Promise<unknown> =>
  frame().then(() => new Promise((resolve) => setTimeout(resolve)));

/** What one measure leaves behind must not be charged to the next. */
const collectGarbage = (): void => Reflect.get(window, 'gc')?.();

async function timed(name: string, work: () => unknown): Promise<void> {
  performance.mark(`${name} start`);
  await work();
  performance.mark(`${name} end`);
}

/** Opens a chat, waits until all of it can be searched, and streams one reply into it. */
export async function openAndStream(count: number): Promise<void> {
  const [messages, deltas, output] = [
    mixedHistory(count),
    replyDeltas(),
    new Subject<AgentEvent>(),
  ];
  const chat = document.createElement('agent-chat');
  const log = (): Element =>
    chat.shadowRoot
      ?.querySelector('chat-transcript')
      ?.shadowRoot?.querySelector('[role=log]') as Element;
  const requireTail = (): void => {
    const { scrollHeight, clientHeight, scrollTop } = log();
    if (scrollTop === 0 || scrollHeight - clientHeight - scrollTop > 2)
      throw new Error('The tail is not in view.');
  };

  collectGarbage();
  await frame();
  await timed('open', async () => {
    chat.session = createSession({ runner: () => output, messages });
    document.body.replaceChildren(chat);
    await painted();
    requireTail();
  });
  await timed('fill', async () => {
    while (log().querySelector('.unfilled')) await painted();
    await painted();
  });
  if (log().querySelectorAll('article').length !== count)
    throw new Error('Some messages are missing.');
  await timed('stream', async () => {
    await chat.session?.send('Go on.');
    await painted();
    for (const [index, delta] of deltas.entries()) {
      output.next(delta);
      if (index % deltasPerFrame === 0) await frame();
    }
    output.complete();
    await painted();
    requireTail();
  });
}

export async function reduce(count: number): Promise<void> {
  const deltas = replyDeltas();
  const running = reduceConversation(conversationOf(mixedHistory(count)), { type: 'run.started' });
  const reduceAll = (): void => {
    for (let round = 0; round < 200; round++) deltas.reduce(reduceConversation, running);
  };
  reduceAll();
  collectGarbage();
  await timed('reduce', reduceAll);
}
