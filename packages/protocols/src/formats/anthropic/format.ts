import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { object, string, type Fields } from '../../json.js';
import { warning } from '../common-events.js';
import { finishReasonOf, readBlocks, startBlock, usageOf, type Block } from './blocks.js';

const impliedBlocks = new Map<unknown, Fields>([
  ['text_delta', { type: 'text' }],
  ['thinking_delta', { type: 'thinking' }],
]);

export class AnthropicDecoder implements Decoder {
  readonly #output: Output;
  readonly #blocks = new Map<unknown, Block>();
  #usage: Record<string, unknown> = {};
  #stopReason: unknown;
  /** Why the model refused. */
  #explanation: string | undefined;
  /** What `message_start` held. It counts only if no block streams after it. */
  #opening: unknown;

  constructor(output: Output) {
    this.#output = output;
  }

  read(data: Fields, event?: string): boolean {
    switch (data.type ?? event) {
      case 'content_block_delta':
        return this.#readDelta(data.index, object(data.delta));
      case 'content_block_start':
        return this.#startBlock(data.index, object(data.content_block));
      case 'content_block_stop':
        this.#blocks.get(data.index)?.stop?.();
        this.#blocks.delete(data.index);
        return true;
      case 'message_start':
        this.#start(object(data.message));
        return true;
      case 'message_delta':
        this.#update(object(data.delta), data.usage);
        return true;
      case 'message_stop':
        this.#stop();
        return true;
      case 'message':
        this.#start(data);
        this.#stop();
        return true;
      default:
        return false;
    }
  }

  end(): void {
    // The stop reason comes after all content, so a stream that has given it lacks nothing.
    if (this.#stopReason) this.#stop();
    else this.#flushUsage();
  }

  #start(message: Fields): void {
    this.end();
    this.#blocks.clear();
    this.#output.startMessage(message.model);
    this.#opening = message.content;
    this.#update(message, message.usage);
  }

  #startBlock(index: unknown, fields: Fields): boolean {
    const block = startBlock(fields, this.#output, String(index));
    this.#opening = undefined;
    // The deltas of an unknown block are skipped with it, and not reported one by one.
    this.#blocks.set(index, block ?? { add: () => true });
    return block !== undefined;
  }

  #readDelta(index: unknown, delta: Fields): boolean {
    // Hand-written proxies often forward the deltas alone.
    const implied = !this.#blocks.has(index) && impliedBlocks.get(delta.type);
    if (implied) this.#startBlock(index, implied);
    return this.#blocks.get(index)?.add?.(delta) ?? false;
  }

  /** Later counts overwrite earlier ones; they are never added. */
  #update({ stop_reason: reason, stop_details: details }: Fields, usage: unknown): void {
    this.#stopReason = reason ?? this.#stopReason;
    this.#explanation = string(object(details).explanation) ?? this.#explanation;
    for (const [key, value] of Object.entries(object(usage))) {
      if (value != null) this.#usage[key] = value;
    }
  }

  #stop(): void {
    const stopReason = string(this.#stopReason);
    readBlocks(this.#opening, this.#output);
    for (const block of this.#blocks.values()) block.stop?.();
    this.#blocks.clear();
    if (this.#explanation) this.#output.emit(warning(this.#explanation, 'refusal'));
    this.#opening = this.#stopReason = this.#explanation = undefined;
    this.#flushUsage();
    const native = stopReason ? { anthropic: { stopReason } } : undefined;
    this.#output.endMessage(finishReasonOf(stopReason), native);
  }

  #flushUsage(): void {
    this.#output.usage(usageOf(this.#usage));
    this.#usage = {};
  }
}

/** Anthropic Messages, streamed or whole. */
export const anthropic = {
  name: 'anthropic',
  createDecoder: (output): Decoder => new AnthropicDecoder(output),
} as const satisfies Format;
