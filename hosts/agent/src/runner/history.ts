// Makes what the model is sent from the conversation that the page shows. Each request begins with
// the whole of the last one, so the provider's cache hits and signed thinking stays valid. What a
// call was told besides the conversation is kept on its step, and so is told the same way ever after.
import type { ContextEntry, Message, Native, Part, ToolPart } from '#core';
import { contextAsText } from '#sources';
import { clip } from '../tools/tool.js';

/** Facts from outside the conversation, by topic. The model is told each one when it changes. */
export type News = Readonly<Record<string, string>>;

/** What the agent keeps on the step that begins each model call. */
export type StepMark = {
  /** A digest of what thinking is bound to: the model, the system prompt, the tools, the files. */
  readonly basis?: string;
  /** The server refused the thinking from before this call. */
  readonly forgot?: boolean;
  readonly news?: News;
};

const markOf = (part: Part): StepMark => (part.type === 'step' && part.native?.liveturn) || {};

/** A 32-bit FNV-1a hash. A collision costs one refused request, which is then mended. */
export function digest(value: unknown): string {
  let hash = 0x811c9dc5;
  for (const char of JSON.stringify(value))
    hash = Math.imul(hash ^ (char.codePointAt(0) ?? 0), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** The facts that differ from what these messages last said of them. */
export function untold(messages: readonly Message[], facts: News): News | undefined {
  const told = new Map(
    messages.flatMap(({ parts }) =>
      parts.flatMap((part) => Object.entries(markOf(part).news ?? {})),
    ),
  );
  const changed = Object.entries(facts).filter(([topic, text]) => text !== (told.get(topic) ?? ''));
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

const pageTopic = 'page-context';

export const pageNews = (context: readonly ContextEntry[] = []): News => ({
  [pageTopic]: context.length > 0 ? clip(contextAsText(context)) : '',
});

/** What a page provides stays outside the system's note, which would lend it authority. */
function noteOf(news: readonly (readonly [string, string])[]): string {
  const page = news.find(([topic]) => topic === pageTopic);
  const items = news
    .filter((item) => item !== page)
    .map(([topic, text]) => `[${topic}]\n${text || '(empty)'}`);
  const note = items.length > 0 && `<system-note>\n${items.join('\n\n')}\n</system-note>`;
  return [note, page && (page[1] || contextAsText([]))].filter(Boolean).join('\n\n');
}

/** Adds news to a call's result, unless the result says it already. */
function resultWith(call: ToolPart, news: News): ToolPart {
  const field = call.state === 'denied' || call.state === 'failed' ? 'error' : 'output';
  const result = call[field] ?? '';
  const said = typeof result === 'string' ? result : JSON.stringify(result);
  const unsaid = Object.entries(news).filter(([, text]) => !text || !said.includes(text));
  if (unsaid.length === 0) return call;
  // A denial is reported from its approval's reason, if there is one.
  const reason = call.approval?.reason;
  const text = `${call.state === 'denied' && reason ? reason : said}\n\n${noteOf(unsaid)}`;
  return { ...call, approval: undefined, [field]: text };
}

/** Puts each step's news into what that call answered: the prompt, or the last tool's result. */
function withNews(messages: readonly Message[]): Message[] {
  const copies = messages.map((message) => ({ ...message, parts: [...message.parts] }));
  let prompt: Part[] | undefined;
  for (const { role, parts } of copies) {
    if (role === 'user') prompt = parts;
    let lastCall = -1;
    for (const [index, part] of role === 'assistant' ? parts.entries() : []) {
      const { news } = markOf(part);
      if (part.type === 'tool' && !part.providerExecuted) lastCall = index;
      if (!news) continue;
      if (lastCall >= 0) parts[lastCall] = resultWith(parts[lastCall] as ToolPart, news);
      else prompt?.unshift({ type: 'text', id: 'news', text: noteOf(Object.entries(news)) });
    }
  }
  return copies;
}

/** The fields in which providers sign or encrypt their reasoning. */
const sealedFields = ['signature', 'redacted', 'encrypted_content', 'details', 'extra_content'];

const isSealed = ({ native = {} }: Part): boolean =>
  Object.values(native).some((fields) => sealedFields.some((field) => fields[field] != null));

function unsealed(part: Part): Part {
  const open = Object.entries(part.native ?? {}).map(([protocol, fields]) => [
    protocol,
    Object.fromEntries(Object.entries(fields).filter(([field]) => !sealedFields.includes(field))),
  ]);
  return { ...part, native: Object.fromEntries(open) as Native };
}

/**
 * Thinking is bound to all that came before it, earlier thinking included. So once a block is stale,
 * every block before it goes too: those that follow were made without them.
 */
function withoutStaleThinking(messages: readonly Message[], basis: string | undefined): Message[] {
  const sealed: Part[] = [];
  let staleCount = 0;
  for (const { parts } of messages) {
    let mark: StepMark = {};
    for (const part of parts) {
      if (part.type === 'step') mark = markOf(part);
      if (part.type === 'step' && mark.forgot) staleCount = sealed.length;
      if (!isSealed(part)) continue;
      sealed.push(part);
      if (mark.basis !== basis) staleCount = sealed.length;
    }
  }
  const stale = new Set(sealed.slice(0, staleCount));
  return messages.map((message) => ({
    ...message,
    parts: message.parts.map((part) => (stale.has(part) ? unsealed(part) : part)),
  }));
}

/** Steps and notices are not sent, so a message of nothing else is left out. */
const saysSomething = ({ parts }: Message): boolean =>
  parts.some(
    (part) =>
      part.type !== 'step' && part.type !== 'notice' && !('text' in part && part.text === ''),
  );

/** The messages for a call that will get this mark. The last of `context` is the reply so far. */
export function historyFor(context: readonly Message[], mark: StepMark): Message[] {
  const coming: Part = { type: 'step', id: 'coming', native: { liveturn: mark } };
  const marked = context.map((message, index) =>
    index === context.length - 1 ? { ...message, parts: [...message.parts, coming] } : message,
  );
  return withNews(withoutStaleThinking(marked, mark.basis))
    .map((message) => ({ ...message, parts: message.parts.filter((part) => part !== coming) }))
    .filter(saysSomething);
}
