// LangChain's messages, however they were serialised, and what their content says.
import type { Attachment, FinishReason, Source, TextKind, Usage } from '#core';
import { isObject, lookUp, number, object, objects, string, type Fields } from '../../json.js';
import { finishReasonOf as anthropicReasonOf } from '../anthropic/blocks.js';
import { attachmentOf } from '../common-events.js';
import { classOf } from './shapes.js';

export interface ChainMessage {
  /** A `prompt` is the user's or the system's. */
  readonly role: 'ai' | 'tool' | 'prompt' | 'other';
  readonly id: string | undefined;
  readonly fields: Fields;
}

/** Reads a live object, a dictionary, a constructor record or a `(role, text)` pair. */
export function messageOf(value: unknown): ChainMessage {
  const outer: Fields = Array.isArray(value)
    ? { role: value[0], content: value[1] }
    : object(value);
  const className = classOf(outer);
  const isStored = outer.content === undefined && isObject(outer.data);
  const fields = className ? object(outer.kwargs) : isStored ? object(outer.data) : outer;
  const name = String(string(fields.role) ?? className ?? outer.type).toLowerCase();
  const id = string(fields.id);
  if (/^(ai|assistant)/.test(name)) return { role: 'ai', id, fields };
  if (name.startsWith('tool') || fields.tool_call_id) return { role: 'tool', id, fields };
  return { role: /^(human|user|system|developer)/.test(name) ? 'prompt' : 'other', id, fields };
}

/** The `messages` of a state or an update: a list, a single one, or a list that overwrites. */
export function messagesOf(value: unknown): ChainMessage[] {
  const { __overwrite__: overwritten, value: wrapped } = object(value);
  const list = overwritten ?? wrapped ?? value ?? [];
  const isPair = Array.isArray(list) && typeof list[0] === 'string';
  return (Array.isArray(list) && !isPair ? list : [list]).map(messageOf);
}

export type Passage = readonly [kind: TextKind, text: string];

function passageOf(block: unknown): Passage {
  if (typeof block === 'string') return ['text', block];
  const { type, text, refusal, thinking, reasoning, summary, reasoning_content, reasoningText } =
    object(block);
  if (!/^(thinking|reasoning)/.test(String(type))) {
    return ['text', (type === 'text-plain' ? undefined : string(text ?? refusal)) ?? ''];
  }
  const pieces = [...objects(summary), object(reasoning_content ?? reasoningText)];
  const joined = pieces.map((piece) => string(piece.text) ?? '').join('');
  return ['thinking', string(thinking ?? reasoning ?? text) ?? joined];
}

/** A message's thinking and text, in order. Each provider has its own place for thinking. */
export function passagesOf({ content, additional_kwargs: extra }: Fields): Passage[] {
  const passages = [content].flat().map(passageOf);
  const { reasoning_content: plain, reasoning } = object(extra);
  const aside = plain ?? reasoning;
  if (aside && !passages.some(([kind, text]) => kind === 'thinking' && text)) {
    passages.unshift(passageOf({ type: 'reasoning', reasoning: string(aside), ...object(aside) }));
  }
  return passages.filter(([, text]) => text);
}

export const textIn = (passages: readonly Passage[], wanted: TextKind = 'text'): string =>
  passages.reduce((all, [kind, text]) => (kind === wanted ? all + text : all), '');

export const sourcesOf = ({ content }: Fields): Source[] =>
  objects(content)
    .flatMap(({ annotations, citations }) => objects(annotations ?? citations))
    .map(({ url, title, cited_text }) => ({
      url: string(url),
      title: string(title),
      excerpt: string(cited_text),
    }));

export const filesOf = ({ content }: Fields): Attachment[] =>
  objects(content).flatMap(({ type, url, image_url: image, base64, data, mime_type, mimeType }) => {
    if (!/^(image|image_url|audio|video|file)$/.test(String(type))) return [];
    const address = url ?? object(image).url ?? image;
    return (
      attachmentOf({ url: address, base64: base64 ?? data, mediaType: mime_type ?? mimeType }) ?? []
    );
  });

/** The calls of a whole message, with those whose arguments were not JSON. */
export const callsOf = ({ tool_calls: valid, invalid_tool_calls: invalid }: Fields): Fields[] =>
  [...objects(valid), ...objects(invalid)].map((call) => {
    const { name = call.name, arguments: args = call.args } = object(call.function);
    return { id: call.id, name, args };
  });

export type Tokens = Omit<Usage, 'cost'>;

export function tokensOf({ usage_metadata: stated }: Fields): Tokens {
  const usage = object(stated);
  const input = object(usage.input_token_details);
  return {
    inputTokens: number(usage.input_tokens),
    cachedInputTokens: number(input.cache_read),
    cacheWriteTokens: number(input.cache_creation),
    outputTokens: number(usage.output_tokens),
    reasoningTokens: number(object(usage.output_token_details).reasoning),
  };
}

const cutShort: Record<string, FinishReason> = {
  length: 'length',
  max_output_tokens: 'length',
  content_filter: 'refusal',
  safety: 'refusal',
};

/** Why the model stopped, if it did so before it had finished. */
export function earlyEndOf({
  response_metadata,
  additional_kwargs,
}: Fields): FinishReason | undefined {
  const facts = object(response_metadata);
  const stated =
    facts.finish_reason ??
    facts.stop_reason ??
    facts.stopReason ??
    facts.done_reason ??
    object(facts.incomplete_details).reason ??
    object(additional_kwargs).stop_reason;
  const name = string(stated)?.toLowerCase();
  const reason = lookUp(cutShort, name) ?? anthropicReasonOf(name);
  return reason === 'length' || reason === 'refusal' ? reason : undefined;
}
