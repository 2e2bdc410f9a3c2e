import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream as NodeStream } from 'node:stream/web';
import { ReplaySubject, lastValueFrom, type Observable } from 'rxjs';
import * as v from 'valibot';
import {
  CommandError,
  createId,
  type AgentEvent,
  type Host,
  type Message,
  type Prompt,
} from '#core';
import { toResponse, toUiMessages } from '#sources';
import { ChatTurn } from './chat-turn.js';
import { currentState } from './current-state.js';
import { sendJson } from './http.js';
import type { Call, Routes } from './routes.js';
import { shortId } from './socket.js';

const maybeText = v.optional(v.string());
const uiPart = v.object({
  type: v.string(),
  text: maybeText,
  url: maybeText,
  mediaType: maybeText,
  filename: maybeText,
  state: maybeText,
  approval: v.optional(
    v.object({ id: v.string(), approved: v.optional(v.boolean()), reason: maybeText }),
  ),
});
const uiMessage = v.object({
  id: v.optional(shortId, createId),
  role: v.string(),
  parts: v.array(uiPart),
});
const chatRequest = v.object({
  id: v.optional(shortId, createId),
  messages: v.pipe(v.array(uiMessage), v.minLength(1)),
  trigger: maybeText,
});
type UiMessage = v.InferOutput<typeof uiMessage>;

const textOf = ({ parts }: UiMessage | Message): string =>
  parts.flatMap((part) => (part.type === 'text' ? (part.text ?? '') : [])).join('\n\n');

/** The SDK keeps a message's id when it is edited, where we would take that for a repeat. */
function promptOf(message: UiMessage, { conversation }: ChatTurn): Prompt {
  const text = textOf(message);
  const files = message.parts.flatMap(({ type, url, mediaType, filename }) =>
    type === 'file' && url && mediaType ? { url, mediaType, name: filename } : [],
  );
  const earlier = [...conversation.messages, ...conversation.shelved].find(
    ({ id }) => id === message.id,
  );
  const isEdit = earlier && (textOf(earlier) !== text || conversation.shelved.includes(earlier));
  return isEdit
    ? { id: createId(), text, files, replaces: message.id }
    : { id: message.id, text, files };
}

interface Started {
  readonly promptId: string | null;
  readonly events: Observable<AgentEvent>;
}

/** The daemon holds the history, so only the last message of a request counts. */
async function act(
  host: Host,
  turn: ChatTurn,
  last: UiMessage,
  trigger: string | undefined,
): Promise<Started> {
  const { messages, live, asks } = turn.conversation;
  if (last.role === 'assistant') {
    const decisions = last.parts.flatMap(({ state, approval }) =>
      state === 'approval-responded' && approval && asks.some(({ id }) => id === approval.id)
        ? approval
        : [],
    );
    if (!live || decisions.length === 0)
      throw new CommandError('not-found', 'No approval is waiting for this answer.');
    const events = new ReplaySubject<AgentEvent>();
    turn.follow(live.parentId, { fromNow: true }).subscribe(events);
    for (const { id: askId, ...answer } of decisions)
      await host.dispatch({ type: 'answer', askId, answer });
    return { promptId: live.parentId, events };
  }
  const prompts = messages.filter(({ role }) => role === 'user');
  const again =
    prompts.find(({ id }) => id === last.id) ??
    prompts.findLast((prompt) => textOf(prompt) === textOf(last));
  if (trigger === 'regenerate-message' && again) {
    await host.dispatch({ type: 'regenerate', messageId: again.id });
    return { promptId: again.id, events: turn.follow(again.id) };
  }
  const prompt = promptOf(last, turn);
  await host.dispatch({ type: 'send', prompt });
  return { promptId: prompt.id, events: turn.follow(prompt.id) };
}

async function stream(events: Observable<AgentEvent>, response: ServerResponse): Promise<void> {
  const { headers, body } = toResponse(events, { format: 'ai-sdk' });
  headers.forEach((value, name) => response.setHeader(name, value));
  // It fails when the client leaves, which stops nothing: the run goes on, and can be resumed.
  await pipeline(Readable.fromWeb(body as NodeStream), response).catch(() => undefined);
}

async function join(call: Call, sessionId: string): Promise<[Host, ChatTurn]> {
  call.holdOpen();
  const host = call.visitor.hub.open(sessionId);
  if (call.response.destroyed) host.close();
  call.response.on('close', () => host.close());
  const turn = new ChatTurn(host);
  await currentState(host);
  return [host, turn];
}

/** Of the two that it takes, the one that the client likes best. A tie goes to the stream. */
function wantsJson(accept = '*/*'): boolean {
  const ranges = (accept.trim() || '*/*')
    .toLowerCase()
    .split(',')
    .map((range) => range.split(';').map((piece) => piece.trim()));
  const liking = (...names: string[]): number => {
    const index = names.findIndex((name) => ranges.some(([range]) => range === name));
    const range = ranges.find(([range]) => range === names[index]);
    const quality = Number(range?.find((piece) => piece.startsWith('q='))?.slice(2) ?? 1);
    // Naming a type outright beats a wildcard of the same quality.
    return range && quality > 0 ? quality - index / 1e6 : 0;
  };
  const [json, events] = [
    liking('application/json', 'application/*', '*/*'),
    liking('text/event-stream', 'text/*', '*/*'),
  ];
  if (json === 0 && events === 0)
    throw new CommandError(
      'not-acceptable',
      'This route answers with text/event-stream or application/json.',
    );
  return json > events;
}

/** The sessions as an AI SDK chat endpoint. A chat's id is its session's. */
export const chatRoutes: Routes = {
  async 'POST /chat'(call) {
    const { request, response } = call;
    const isJson = wantsJson(request.headers.accept);
    const { id, messages, trigger } = await call.body(chatRequest);
    await call.visitor.create({ id });
    const [host, turn] = await join(call, id);
    const { promptId, events } = await act(host, turn, messages.at(-1) as UiMessage, trigger);
    if (!isJson) return stream(events, response);
    const end = await lastValueFrom(events);
    const reply = turn.replyTo(promptId);
    const error = end.type === 'run.ended' ? end.error : undefined;
    const [message = { id: createId(), role: 'assistant', parts: [] }] = toUiMessages([], reply);
    sendJson(response, error ? 502 : 200, { ...message, error });
  },

  async 'GET /chat/:session/stream'(call, id) {
    const turn = (await call.visitor.hub.get(id)) && (await join(call, id))[1];
    const live = turn?.conversation.live;
    if (live) await stream(turn.follow(live.parentId), call.response);
    else call.response.writeHead(204).end();
  },

  async 'POST /chat/:session/stop'({ visitor, response }, id) {
    await visitor.dispatch(id, { type: 'stop' });
    sendJson(response, 200, {});
  },
};
