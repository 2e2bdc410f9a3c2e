import { sendKeys } from '@web/test-runner-commands';
import { html } from 'lit';
import { BehaviorSubject, NEVER, Subject } from 'rxjs';
import {
  conversationOf,
  createSession,
  type AgentEvent,
  type Command,
  type HostStatus,
  type NewMessage,
  type RunContext,
  type RunRequest,
} from '#core';
import type { AgentChat } from '../components/agent-chat/agent-chat.js';
import { all, mount, one, painted, textOf, until } from './dom.js';

export const text = (delta: string): AgentEvent => ({ type: 'message.delta', kind: 'text', delta });
export const thought = (delta: string): AgentEvent => ({
  type: 'message.delta',
  kind: 'thinking',
  delta,
});
export const paragraphs = (count: number) => 'A paragraph.\n\n'.repeat(count);

export const call = (callId: string, name = 'exec', input: unknown = {}): AgentEvent[] => [
  { type: 'tool.start', callId, name },
  { type: 'tool.ready', callId, input },
];
export const result = (callId: string, output = 'ok'): AgentEvent => ({
  type: 'tool.end',
  callId,
  output,
});

export const history = (count: number, from = 0): NewMessage[] =>
  Array.from({ length: count }, (_, index) => ({
    id: `m${from + index}`,
    role: index % 2 ? 'assistant' : 'user',
    parts: [{ type: 'text', id: '0', text: `Message ${from + index}.` }],
  }));

/** Presses a key such as `Enter` or `Control+o`. */
export async function key(name: string) {
  const [press, modifier] = name.split('+').reverse() as [string, string?];
  if (modifier) await sendKeys({ down: modifier });
  await sendKeys({ press });
  if (modifier) await sendKeys({ up: modifier });
  await painted();
}

async function show(session) {
  const chat = await mount<AgentChat>(html`<agent-chat .session=${session}></agent-chat>`);
  const field = one<HTMLTextAreaElement>(chat, 'textarea');
  return {
    chat,
    session,
    field,
    scroller: one(chat, '[role=log]'),
    messages: () => all(chat, 'article').map(textOf),
    async send(prompt: string) {
      field.focus();
      await sendKeys({ type: prompt });
      await key('Enter');
    },
  };
}

/** A chat on a real engine, whose agent is played by the test. */
export async function openChat(options = {}) {
  const runs: { request: RunRequest; context: RunContext; output: Subject<AgentEvent> }[] = [];
  const runner = (request: RunRequest, context: RunContext) => {
    const output = new Subject<AgentEvent>();
    runs.push({ request, context, output });
    return output;
  };
  const view = await show(createSession({ runner, ...options }));
  return {
    ...view,
    runs,
    prompts: () =>
      runs.map(({ request }) => (request.messages.at(-1)!.parts.at(-1) as { text: string }).text),
    async emit(...events: AgentEvent[]) {
      const { output } = await until(() => runs.at(-1)!);
      for (const event of events) output.next(event);
      await painted();
    },
    async finish(error?: Error) {
      if (error) runs.at(-1)!.output.error(error);
      else runs.at(-1)!.output.complete();
      await painted();
    },
  };
}

export async function runningChat(options = {}) {
  const view = await openChat(options);
  view.field.focus();
  await view.session.send('Go');
  await painted();
  return view;
}

/** A chat on a host that is far away: it does nothing until the test says so. */
export async function remoteChat(conversation = {}, capabilities: object = { stop: true }) {
  const events = new BehaviorSubject<AgentEvent>({
    type: 'snapshot',
    conversation: { ...conversationOf([]), ...conversation },
  });
  const status = new BehaviorSubject<HostStatus>({ connection: 'online', capabilities });
  const commands: { command: Command; accept(): void; refuse(error: Error): void }[] = [];
  const dispatch = (command: Command) =>
    new Promise<void>((accept, refuse) => commands.push({ command, accept, refuse }));
  const host = { events, status, diagnostics: NEVER, dispatch, close: () => undefined };
  return {
    ...(await show(createSession({ host }))),
    status,
    commands,
    async emit(...emitted: AgentEvent[]) {
      for (const event of emitted) events.next(event);
      await painted();
    },
  };
}
