// All that differs between servers which speak the same API, as one table that a user can extend.
import * as v from 'valibot';
import type { ChatMessage } from '#sources';
import { parseFile } from '../parse-file.js';

const apiNames = ['anthropic', 'openai-chat', 'openai-responses'] as const;
export type ApiName = (typeof apiNames)[number];

const meanings = ['overflow', 'stale-thinking', 'too-large', 'file'] as const;
/**
 * A refusal that the agent answers by mending the history: with a summary, by leaving out signed
 * thinking, or by leaving out a file. `too-large` does not say whether files or text are at fault.
 */
export type Meaning = (typeof meanings)[number];

export type Body = Readonly<Record<string, unknown>>;
/** A string is read as a regular expression, in any letter case. */
type Pattern = RegExp | string;

/** One row of the table: when it holds, and then either what it changes or what it `means`. */
export interface Quirk {
  readonly api?: ApiName;
  readonly model?: Pattern;
  /** The row holds once the server has refused a request in these words. Otherwise, from the start. */
  readonly rejection?: Pattern;
  /** It holds for that request alone, and is not remembered. */
  readonly once?: boolean;

  /** Fields to set in the request's body. */
  readonly body?: Body;
  /** Fields to leave out of the body, its messages and their calls. */
  readonly omit?: readonly string[];
  /** JSON Schema keywords to leave out of the tools' parameters. */
  readonly omitKeywords?: readonly string[];
  /** The field of Chat Completions in which every assistant message carries its reasoning. */
  readonly reasoningField?: string;
  readonly rewrite?: (body: Body) => Body;
  /** Shown to the user when the row first helps. */
  readonly notice?: string;
  readonly means?: Meaning;
}

const withMessages =
  (change: (messages: ChatMessage[]) => unknown[]) =>
  (body: Body): Body => ({ ...body, messages: change(body.messages as ChatMessage[]) });

/** Mistral takes only ids of nine letters and digits, and other models' calls have other ids. */
const withShortCallIds = withMessages((messages) => {
  const ids = new Map<string, string>();
  const short = (id: string): string =>
    ids.get(id) ?? (ids.set(id, `c${String(ids.size).padStart(8, '0')}`).get(id) as string);
  return messages.map((message) => {
    if (message.role === 'tool') return { ...message, tool_call_id: short(message.tool_call_id) };
    if (message.role !== 'assistant') return message;
    return {
      ...message,
      tool_calls: message.tool_calls?.map((call) => ({ ...call, id: short(call.id) })),
    };
  });
});

/** Gemini wants its signature on each call, and documents this one for calls that it did not make. */
const withStandInSignatures = withMessages((messages) => {
  const extra_content = { google: { thought_signature: 'skip_thought_signature_validator' } };
  return messages.map((message) =>
    message.role === 'assistant' && message.tool_calls?.every((call) => !('extra_content' in call))
      ? { ...message, tool_calls: message.tool_calls.map((call) => ({ ...call, extra_content })) }
      : message,
  );
});

/** A reply that failed leaves two prompts in a row, which some chat templates refuse. */
const withTurnsAlternating = withMessages((messages) =>
  messages.flatMap((message, index): unknown[] => {
    if (message.role === 'tool' || message.role !== messages[index - 1]?.role) return [message];
    return [
      { role: message.role === 'user' ? 'assistant' : 'user', content: '(No reply.)' },
      message,
    ];
  }),
);

/** An objection to one message says nothing about the settings that the model takes. */
const aboutThinking = /^(?![^]*messages\.\d)[^]*(thinking|adaptive|budget_tokens)/i;

const overflowPhrases = [
  /(prompt|input|conversation|messages?) (is |are )?too (long|large)/,
  /context.{0,12}(length|window|size|limit)/,
  /too many (input )?tokens|token limit|input token count/,
  /maximum (prompt|model|input|sequence) length|max_model_len/,
  /reduce the length of|too large for model|prompt token count|range of input length/,
];

export const builtInQuirks: readonly Quirk[] = [
  { means: 'overflow', rejection: overflowPhrases.map(({ source }) => source).join('|') },
  {
    means: 'stale-thinking',
    rejection:
      /(signature|data).{0,12}thinking|thinking.*(cannot be modified|bound to)|prefix_mismatch|encrypted.content.*(verif|decrypt|invalid)|invalid.encrypted|without its required|(invalid|corrupted) thought.signature|thought.signature is not valid/i,
  },
  {
    means: 'file',
    rejection:
      /image|pdf|document|\bfile|media.type|vision|multimodal|base64|content.* must be a string/i,
  },
  {
    means: 'too-large',
    rejection: /^413 |^400 \S* (The server answered [^:]*(: \{\})?|Bad Request\.?|.*\(no body\))$/i,
  },

  ...['stream_options', 'cache_control', 'reasoning_details', 'extra_content'].map((field) => ({
    rejection: field,
    omit: [field],
  })),

  // Claude's models differ in how thinking is asked for, and in how much they can write.
  {
    api: 'anthropic',
    rejection: aboutThinking,
    body: { thinking: { type: 'enabled', budget_tokens: 4096 } },
  },
  { api: 'anthropic', rejection: aboutThinking, omit: ['thinking'] },
  {
    api: 'anthropic',
    rejection: /expected `?thinking|start with a thinking/i,
    omit: ['thinking'],
    once: true,
  },
  ...[16_000, 8000, 4000].map((max_tokens) => ({
    api: 'anthropic' as const,
    rejection: /max_tokens: /,
    body: { max_tokens },
  })),

  // OpenAI's models that do not reason, and accounts that may not see summaries.
  {
    api: 'openai-responses',
    rejection: /reasoning\.(summary|effort)|reasoning summar|parameter\W+reasoning/i,
    omit: ['reasoning'],
  },
  {
    api: 'openai-responses',
    rejection: /encrypted.content.*not supported|parameter\W+include/i,
    omit: ['include'],
  },
  {
    api: 'openai-chat',
    rejection: /tools with reasoning_effort/i,
    body: { reasoning_effort: 'none' },
    notice:
      'This model takes tools on Chat Completions only with its reasoning off. To keep it on, use --provider openai-responses.',
  },

  // DeepSeek and Kimi demand their reasoning back. Mistral and Groq refuse it.
  {
    api: 'openai-chat',
    model: /^deepseek-(chat|reasoner|v\d)/i,
    reasoningField: 'reasoning_content',
  },
  {
    api: 'openai-chat',
    rejection:
      /reasoning_content.{0,60}(passed back|missing|required)|missing.{0,20}reasoning_content/i,
    reasoningField: 'reasoning_content',
  },
  { api: 'openai-chat', rejection: /reasoning_content/, omit: ['reasoning_content'] },
  { api: 'openai-chat', rejection: /\breasoning\b/, omit: ['reasoning'] },
  { api: 'openai-chat', rejection: /tool.call.id.*length of 9/i, rewrite: withShortCallIds },
  {
    api: 'openai-chat',
    rejection: /roles must alternate|successive user/i,
    rewrite: withTurnsAlternating,
  },

  // Gemini, also behind a gateway.
  {
    api: 'openai-chat',
    rejection: /missing a .?thought_signature/i,
    rewrite: withStandInSignatures,
  },
  ...['exclusiveMinimum', 'exclusiveMaximum', 'additionalProperties', 'propertyNames', 'const'].map(
    (keyword) => ({ rejection: `\\b${keyword}\\b`, omitKeywords: [keyword] }),
  ),

  // OpenRouter's names for Claude, which caches only on request.
  { api: 'openai-chat', model: /^anthropic\//, body: { cache_control: { type: 'ephemeral' } } },
];

export const matches = (pattern: Pattern, text: string): boolean =>
  text.search(typeof pattern === 'string' ? new RegExp(pattern, 'i') : pattern) >= 0;

/** What a refusal means, by the first row that knows its status, code and message. */
export function meaningOf(
  { status, code, message }: { status?: number; code?: string; message: string },
  quirks = builtInQuirks,
): Meaning | undefined {
  // A rate limit also speaks of too many tokens, and a wrong key of anything at all.
  if (status && [401, 402, 403, 429].includes(status)) return undefined;
  if (!status && /rate.limit|^429$/i.test(code ?? '')) return undefined;
  const text = `${status ?? ''} ${code ?? ''} ${message}`;
  return quirks.find(({ means, rejection }) => means && rejection && matches(rejection, text))
    ?.means;
}

/** A copy without these fields, at the top and in each of the lists that `within` names. */
function without(value: Body, fields: readonly string[], within: readonly string[]): Body {
  const kept = Object.entries(value).filter(([field]) => !fields.includes(field));
  const [list, ...deeper] = within;
  return Object.fromEntries(
    kept.map(([field, items]) => [
      field,
      field === list && Array.isArray(items)
        ? items.map((item) => without(item, fields, deeper))
        : items,
    ]),
  );
}

/** A body as these rows want it. What is left out stays out, whichever row set it. */
export function withQuirks(body: Body, quirks: readonly Quirk[]): Body {
  const changed = quirks.reduce<Body>((last, quirk) => {
    const next = { ...last, ...quirk.body };
    return quirk.rewrite?.(next) ?? next;
  }, body);
  const fields = quirks.flatMap(({ omit = [] }) => omit);
  return fields.length > 0 ? without(changed, fields, ['messages', 'tool_calls']) : changed;
}

/** A JSON Schema without these keywords. A property that has the name of one stays. */
export function withoutKeywords(
  schema: unknown,
  keywords: readonly string[],
  isMap = false,
): unknown {
  if (keywords.length === 0 || typeof schema !== 'object' || schema === null) return schema;
  if (Array.isArray(schema)) return schema.map((item) => withoutKeywords(item, keywords));
  return Object.fromEntries(
    Object.entries(schema)
      .filter(([key]) => isMap || !keywords.includes(key))
      .map(([key, value]) => [
        key,
        withoutKeywords(value, keywords, !isMap && key === 'properties'),
      ]),
  );
}

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const pattern = v.optional(v.pipe(v.string(), v.check(isPattern, 'Expected a regular expression')));
const names = v.optional(v.array(v.string()));
const row = v.strictObject({
  api: v.optional(v.picklist(apiNames)),
  model: pattern,
  rejection: pattern,
  once: v.optional(v.boolean()),
  body: v.optional(v.record(v.string(), v.unknown())),
  omit: names,
  omitKeywords: names,
  reasoningField: v.optional(v.string()),
  notice: v.optional(v.string()),
  means: v.optional(v.picklist(meanings)),
});

/** Checks the content of a quirks file. An error names each field that is wrong. */
export const parseQuirks = (json: unknown): Quirk[] =>
  parseFile(json, 'quirks', v.pipe(v.array(row), v.maxLength(100)));
