import type { FinishReason, Usage } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { isObject, lookUp, number, object, objects, string, type Fields } from '../../json.js';
import { CitedText } from '../cited-text.js';
import { Repeats } from '../../text/repeats.js';
import { attachmentOf } from '../common-events.js';
import { Calls } from './calls.js';
import { Reasoning } from './reasoning.js';

const finishReasons: Record<string, FinishReason> = {
  stop: 'stop',
  eos: 'stop',
  end_turn: 'stop',
  length: 'length',
  max_tokens: 'length',
  model_length: 'length',
  tool_calls: 'tool-calls',
  function_call: 'tool-calls',
  content_filter: 'refusal',
};

function usageOf(usage: Fields): Usage {
  const amount = number(usage.cost);
  return {
    inputTokens: number(usage.prompt_tokens),
    cachedInputTokens: number(
      object(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens,
    ),
    cacheWriteTokens: number(object(usage.prompt_tokens_details).cache_write_tokens) || undefined,
    outputTokens: number(usage.completion_tokens),
    reasoningTokens: number(object(usage.completion_tokens_details).reasoning_tokens),
    cost: amount === undefined ? undefined : { amount, currency: 'USD' },
  };
}

class ChatDecoder implements Decoder {
  readonly #output: Output;
  readonly #cited = new CitedText();
  readonly #calls: Calls;
  readonly #reasoning: Reasoning;
  #answer = new Repeats();
  #isOpen = false;
  #hasDeltas = false;
  #hasRefused = false;
  #finishReason: string | undefined;
  #id: unknown;
  #usage: Fields = {};

  constructor(output: Output) {
    this.#output = output;
    this.#calls = new Calls(output);
    this.#reasoning = new Reasoning(output);
  }

  read(data: Fields): boolean {
    const choice = objects(data.choices).find(({ index }) => !index);
    if (choice) this.#readChoice(choice, data);
    const usage = data.usage ?? object(data.x_groq).usage;
    if (isObject(usage)) this.#usage = usage;
    if (choice?.message && !choice.delta && data.object !== 'chat.completion.chunk') this.done();
    const error = data.error ?? choice?.error;
    if (error) this.#output.fail(errorOf({ error }));
    return Array.isArray(data.choices) || isObject(usage);
  }

  done(): void {
    if (this.#isOpen) {
      const stated = this.#finishReason && (lookUp(finishReasons, this.#finishReason) ?? 'other');
      const implied = this.#hasRefused ? 'refusal' : this.#calls.isEmpty ? 'stop' : 'tool-calls';
      if (this.#finishReason === 'error') this.#output.fail(errorOf(undefined));
      this.#reasoning.finish();
      this.#calls.finish();
      this.#flushUsage();
      this.#output.endMessage(!stated || stated === 'stop' ? implied : stated);
    } else {
      this.#output.reach('whole');
    }
    this.#answer = new Repeats();
    this.#isOpen = this.#hasDeltas = this.#hasRefused = false;
    this.#finishReason = undefined;
  }

  end(): void {
    if (this.#finishReason) this.done();
    this.#flushUsage();
  }

  #readChoice(choice: Fields, chunk: Fields): void {
    // A backend that runs tools itself may forward one completion after another.
    const isNext = chunk.id !== this.#id && object(choice.delta).role && !choice.finish_reason;
    if (this.#finishReason && isNext) this.done();
    if (!this.#isOpen) this.#output.startMessage(chunk.model);
    this.#isOpen = true;
    this.#id = chunk.id;
    const delta = choice.delta ?? choice.message;
    if (!isObject(delta)) this.#output.delta('text', choice.text);
    else if (this.#hasDeltas && !choice.delta) this.#readRepeat(delta);
    else this.#readDelta(delta, choice.finish_reason);
    this.#hasDeltas ||= isObject(choice.delta);
    if (chunk.search_results ?? chunk.citations) this.#readSearchResults(chunk);
    if (string(choice.finish_reason)) {
      this.#finishReason = string(choice.finish_reason)?.toLowerCase();
      this.#output.reach('whole');
    }
  }

  /** A whole message after its deltas. Only what they left out is new. */
  #readRepeat({ content, tool_calls: calls, annotations }: Fields): void {
    const rest = this.#answer.isEmpty ? content : this.#answer.restOf(content);
    this.#readDelta({ content: rest, tool_calls: this.#calls.isEmpty && calls, annotations });
  }

  #readDelta(delta: Fields, isLast?: unknown): void {
    const { content, refusal, tool_calls: calls, function_call: legacyCall } = delta;
    const output = this.#output;
    this.#reasoning.read(delta);
    if (content || refusal || legacyCall || objects(calls).length > 0) this.#reasoning.pause();
    if (Array.isArray(content)) objects(content).forEach((part) => this.#readContentPart(part));
    else output.delta('text', this.#answer.next(content, isLast && this.#answer.isInPieces));
    if (typeof content === 'string') this.#cited.text += content;
    if (refusal) this.#hasRefused = true;
    output.delta('text', refusal ?? object(delta.audio).transcript);
    for (const call of objects(calls)) this.#calls.read(call);
    if (isObject(legacyCall)) this.#calls.read({ function: legacyCall });
    for (const image of objects(delta.images)) this.#readContentPart(image);
    for (const annotation of objects(delta.annotations)) {
      const source = object(annotation.url_citation);
      output.source(source, this.#cited.afterCodePoints(source.end_index));
    }
  }

  /** Mistral's content is a list of parts, with its thinking among them. */
  #readContentPart(part: Fields): void {
    if (part.type === 'thinking') {
      const pieces = typeof part.thinking === 'string' ? [{ text: part.thinking }] : part.thinking;
      for (const { text } of objects(pieces)) this.#output.delta('thinking', text);
    } else if (part.type === 'image_url') {
      const url = object(part.image_url).url ?? part.image_url;
      this.#output.file(attachmentOf({ url, mediaType: 'image/*' }));
    } else {
      this.#output.delta('text', this.#answer.add(part.text));
    }
  }

  /** Perplexity repeats its sources on every chunk. */
  #readSearchResults({ search_results: results, citations }: Fields): void {
    for (const result of objects(results)) this.#output.source(result);
    if (Array.isArray(citations)) citations.forEach((url) => this.#output.source({ url }));
  }

  #flushUsage(): void {
    this.#output.usage(usageOf(this.#usage));
    this.#usage = {};
  }
}

/** OpenAI Chat Completions and its dialects, streamed or whole. */
export const openaiChat = {
  name: 'openai-chat',
  thinkTags: true,
  createDecoder: (output): Decoder => new ChatDecoder(output),
} as const satisfies Format;
