// What a request of the AI SDK's client means to a session. That client keeps a copy of the history,
// and the session holds the real one, so its messages only say where in the session it is.
import { ReplaySubject, type Observable } from 'rxjs';
import * as v from 'valibot';
import {
  CommandError,
  createId,
  type AgentEvent,
  type Conversation,
  type Host,
  type Message,
} from '#core';
import type { ChatTurn } from './chat-turn.js';
import { shortId } from './socket.js';

const maybeText = v.optional(v.string());
const uiPart = v.object({
  type: v.string(),
  text: maybeText,
  url: maybeText,
  mediaType: maybeText,
  filename: maybeText,
  state: maybeText,
  toolCallId: maybeText,
  approval: v.optional(
    v.object({ id: v.string(), approved: v.optional(v.boolean()), reason: maybeText }),
  ),
});
const uiMessage = v.object({
  id: v.optional(shortId, createId),
  role: v.string(),
  parts: v.array(uiPart),
});
export const chatRequest = v.object({
  id: v.optional(shortId, createId),
  messages: v.pipe(v.array(uiMessage), v.minLength(1)),
  trigger: maybeText,
  messageId: v.nullish(v.string()),
});
type UiMessage = v.InferOutput<typeof uiMessage>;
export type ChatRequest = v.InferOutput<typeof chatRequest>;

interface Started {
  readonly promptId: string | null;
  readonly events: Observable<AgentEvent>;
}

const textOf = ({ parts }: UiMessage | Message): string =>
  parts.flatMap((part) => (part.type === 'text' ? (part.text ?? '') : [])).join('\n\n');

const contentOf = (message: UiMessage | Message): string =>
  JSON.stringify([
    textOf(message),
    message.parts.flatMap((part) => (part.type === 'file' ? (part.url ?? []) : [])),
  ]);

const isPrompt = ({ role }: UiMessage | Message): boolean => role === 'user';

/**
 * The prompt that the client knows by this id. The client keeps a message's id in an edit, where the
 * session makes a sibling with a new one, so this is the sibling on the branch that is shown.
 */
function promptWithId({ messages, shelved }: Conversation, id: string): Message | undefined {
  const first = [...messages, ...shelved].find((message) => message.id === id);
  const shown = messages.find((other) => isPrompt(other) && other.parentId === first?.parentId);
  return first && (shown ?? first);
}

/** The prompt that stands where the client's last one would, had that arrived. */
function promptInPlaceOf(conversation: Conversation, sent: UiMessage[]): Message | undefined {
  const before = sent.filter(isPrompt).at(-2);
  const anchor = before && promptWithId(conversation, before.id);
  const prompts = conversation.messages.filter(isPrompt);
  return anchor && prompts.includes(anchor) ? prompts[prompts.indexOf(anchor) + 1] : undefined;
}

async function answer(host: Host, turn: ChatTurn, reply: UiMessage): Promise<Started> {
  const { live, asks } = turn.conversation;
  const decisions = reply.parts.flatMap(({ state, approval }) =>
    state === 'approval-responded' && approval && asks.some(({ id }) => id === approval.id)
      ? approval
      : [],
  );
  if (!live || decisions.length === 0)
    throw new CommandError('not-found', 'No approval is waiting for this answer.');
  const endedCalls = reply.parts.flatMap(({ state, toolCallId }) =>
    state?.startsWith('output-') ? (toolCallId ?? []) : [],
  );
  const events = new ReplaySubject<AgentEvent>();
  const answeredAsks = decisions.map(({ id }) => id);
  turn.follow(live.parentId, { endedCalls, answeredAsks }).subscribe(events);
  for (const { id: askId, ...answer } of decisions)
    await host.dispatch({ type: 'answer', askId, answer });
  return { promptId: live.parentId, events };
}

/** Does what a request asks, and gives the reply to follow. */
export async function act(host: Host, turn: ChatTurn, request: ChatRequest): Promise<Started> {
  const { messages, trigger, messageId } = request;
  const last = messages.at(-1) as UiMessage;
  if (last.role === 'assistant') return answer(host, turn, last);
  const { conversation } = turn;
  const follow = (promptId: string): Started => ({ promptId, events: turn.follow(promptId) });
  if (conversation.queue.some(({ id }) => id === last.id)) return follow(last.id);

  const known = promptWithId(conversation, last.id);
  const isSame =
    known && conversation.messages.includes(known) && contentOf(known) === contentOf(last);
  const goesBack = trigger === 'regenerate-message' || messageId === last.id;
  // The same request has come twice.
  if (isSame && !goesBack) return follow(known.id);
  const replaced = known ?? (goesBack ? promptInPlaceOf(conversation, messages) : undefined);
  // The client's own `stop()` only hangs up, so the reply that it has dropped may still be running.
  if (replaced) await turn.stop();
  if (isSame) {
    await host.dispatch({ type: 'regenerate', messageId: known.id });
    return follow(known.id);
  }
  const files = last.parts.flatMap(({ type, url, mediaType, filename }) =>
    type === 'file' && url && mediaType ? { url, mediaType, name: filename } : [],
  );
  const id = known ? createId() : last.id;
  const prompt = { id, text: textOf(last), files, ...(replaced && { replaces: replaced.id }) };
  await host.dispatch({ type: 'send', prompt });
  return follow(id);
}
