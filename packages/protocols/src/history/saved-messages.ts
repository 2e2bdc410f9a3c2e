import { emptyConversation, reduceConversation, type AgentEvent, type NewMessage } from '#core';
import { outputTo } from '../decode/output.js';
import { messagesIn } from '../formats/json/shapes.js';
import { MessageReader, roleOf, splitResults } from '../formats/json/messages.js';
import { compact, identifier, number, objects, parseJson, string, type Fields } from '../json.js';
import { thinkTagFilter } from '../text/think-tags.js';

const ownPartTypes = /^(text|thinking|tool|step|source|file|plan|notice|custom)$/;

const isOwn = (message: Fields): message is Fields & NewMessage =>
  typeof message.id === 'string' &&
  Array.isArray(message.parts) &&
  (message.parts.length > 0 || message.outcome !== undefined) &&
  objects(message.parts).every(
    ({ id, type, state }) =>
      typeof id === 'string' && ownPartTypes.test(String(type)) && (type === 'tool' || !state),
  );

/** Puts a model's calls, their results and its next words together, as one reply. */
function groupReplies(messages: readonly Fields[]): Fields[][] {
  const groups: Fields[][] = [];
  for (const message of messages) {
    const [first] = groups.at(-1) ?? [];
    const role = roleOf(message);
    // A message with an id and parts holds all the steps of its reply.
    const standsAlone = message.id !== undefined && message.parts !== undefined;
    const joins = role === 'result' || (role === 'assistant' && !standsAlone);
    if (first && roleOf(first) === 'assistant' && !isOwn(first) && joins)
      groups.at(-1)?.push(message);
    else if (role !== 'result') groups.push([message]);
  }
  return groups;
}

function timeOf({ createdAt, created_at, timestamp }: Fields): number | undefined {
  const stated = createdAt ?? created_at ?? timestamp;
  if (stated instanceof Date || typeof stated === 'string')
    return number(new Date(stated).getTime());
  const count = number(stated);
  // A count this small is in seconds.
  return count !== undefined && count < 1e11 ? count * 1000 : count;
}

/** Replays messages as events, so that saved history ends up exactly as a stream would have. */
function messageOf(group: readonly Fields[], id: string, isLive: boolean): NewMessage {
  const [first = {}] = group;
  const role = roleOf(first) as NewMessage['role'];
  let conversation = reduceConversation(emptyConversation, { type: 'run.started' });
  const apply = (event: AgentEvent): void => {
    conversation = reduceConversation(conversation, event);
  };
  const emit = role === 'assistant' && !first.parts ? thinkTagFilter(apply).push : apply;
  const reader = new MessageReader(outputTo(emit));
  for (const message of group) {
    reader.read(message);
    emit({ type: 'message.end' });
  }
  if (!isLive) emit({ type: 'run.ended', outcome: 'interrupted' });
  const { parts = [] } = conversation.live ?? conversation.messages[0] ?? {};
  const { metadata, model } = first;
  const native = first.parts && metadata !== undefined ? { 'ai-sdk': { metadata } } : undefined;
  return compact({ id, role, parts, createdAt: timeOf(first), model: string(model), native });
}

/**
 * Converts saved history: the messages of the AI SDK, Anthropic, OpenAI, Gemini, AG-UI, pi or
 * liveturn itself, as a list, in a wrapper such as `{ messages }`, or as JSON text. It is pure, and
 * ids are stable. With `live`, the last message keeps its open text and running tools.
 */
export function toMessages(saved: unknown, { live = false } = {}): NewMessage[] {
  const value = typeof saved === 'string' ? parseJson(saved.replace(/^\uFEFF/, '')) : (saved ?? []);
  const messages = messagesIn((value as Fields | undefined)?.messages ?? value);
  if (!messages) throw new TypeError('Saved history must be a list of messages, or { messages }.');
  const groups = groupReplies(messages.flatMap(splitResults));
  const used = new Set<string>();
  return groups.map((group, index) => {
    const [first = {}] = group;
    const stated = identifier(first.id);
    const id = stated === undefined || used.has(stated) ? `saved-${index}` : stated;
    used.add(id);
    return isOwn(first) ? first : messageOf(group, id, live && index === groups.length - 1);
  });
}
