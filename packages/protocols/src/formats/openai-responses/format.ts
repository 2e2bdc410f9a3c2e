import type { FinishReason } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { number, object, objects, string, type Fields } from '../../json.js';
import { isProgress, startItem, type Item } from './items.js';

const skipped: Item = { read: () => true, finish() {} };

class ResponsesDecoder implements Decoder {
  readonly #output: Output;
  /** By `output_index`, because GitHub Copilot changes an item's id on every event. */
  readonly #items = new Map<number, Item>();
  #isOpen = false;
  #impliedReason: FinishReason = 'stop';

  constructor(output: Output) {
    this.#output = output;
  }

  read(data: Fields, event?: string): boolean {
    if (data.object === 'response') {
      this.#start(data);
      this.#finish(data);
      return true;
    }
    const name = string(data.type) ?? event;
    if (!name?.startsWith('response.')) return false;
    const type = name.slice('response.'.length);
    const index = number(data.output_index) ?? 0;
    if (!this.#isOpen) this.#start(object(data.response));
    switch (type) {
      case 'created':
      case 'queued':
      case 'in_progress':
        return true;
      case 'completed':
      case 'incomplete':
      case 'failed':
        this.#finish({ status: type, ...object(data.response) });
        return true;
      case 'output_item.added':
        return this.#add(index, object(data.item)) !== skipped;
      case 'output_item.done':
        this.#finishItem(index, object(data.item));
        return true;
      default:
        return this.#itemFor(index, type)?.read(type, data) ?? isProgress(type);
    }
  }

  #start(response: Fields): void {
    this.#isOpen = true;
    this.#impliedReason = 'stop';
    this.#items.clear();
    this.#output.startMessage(response.model);
  }

  #add(index: number, fields: Fields): Item {
    const item = startItem(fields, this.#output, String(index)) ?? skipped;
    this.#items.set(index, item);
    return item;
  }

  /** A resumed response, or a proxy that forwards only deltas, never announced the item. */
  #itemFor(index: number, type: string): Item | undefined {
    const item = this.#items.get(index);
    if (item || !type.endsWith('.delta')) return item;
    if (type.startsWith('reasoning')) return this.#add(index, { type: 'reasoning' });
    return /^(output_text|refusal)/.test(type) ? this.#add(index, { type: 'message' }) : undefined;
  }

  #finishItem(index: number, fields: Fields): void {
    (this.#items.get(index) ?? this.#add(index, fields)).finish(fields);
    this.#items.set(index, skipped);
    // The API states no finish reason, so it is read off the items.
    if (objects(fields.content).some(({ type }) => type === 'refusal')) {
      this.#impliedReason = 'refusal';
    } else if (fields.type === 'mcp_approval_request' || fields.call_id) {
      this.#impliedReason = String(fields.type).endsWith('_output') ? 'stop' : 'tool-calls';
    }
  }

  #finish(response: Fields): void {
    const output = this.#output;
    const usage = object(response.usage);
    const { reason } = object(response.incomplete_details);
    objects(response.output).forEach((item, index) => this.#finishItem(index, item));
    output.usage({
      inputTokens: number(usage.input_tokens),
      cachedInputTokens: number(object(usage.input_tokens_details).cached_tokens),
      cacheWriteTokens: number(object(usage.input_tokens_details).cache_write_tokens) || undefined,
      outputTokens: number(usage.output_tokens),
      reasoningTokens: number(object(usage.output_tokens_details).reasoning_tokens),
    });
    const stated = reason === 'content_filter' ? 'refusal' : 'length';
    const native = { 'openai-responses': { id: response.id } };
    output.endMessage(response.status === 'incomplete' ? stated : this.#impliedReason, native);
    this.#isOpen = false;
    if (response.status === 'failed') output.fail(errorOf({ error: response.error }));
    if (response.status === 'cancelled') output.interrupt();
  }
}

/** OpenAI Responses, streamed or whole. */
export const openaiResponses = {
  name: 'openai-responses',
  createDecoder: (output): Decoder => new ResponsesDecoder(output),
} as const satisfies Format;
