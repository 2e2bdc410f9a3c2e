import type { Part, TextKind } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format, Prior } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { isObject, lookUp, number, object, objects, string, type Fields } from '../../json.js';
import { finishReasonOf } from './finish-reason.js';
import { readAside } from './parts.js';
import { AiSdkTools, nativeOf } from './tools.js';

/** As the AI SDK's client merges a message's metadata: objects deeply, all else by replacing. */
function merge(base: unknown, added: unknown): unknown {
  if (!isObject(base) || !isObject(added)) return added === undefined ? base : added;
  const merged = Object.entries(added).map(([key, value]) => [
    key,
    merge(lookUp(base, key), value),
  ]);
  return { ...base, ...Object.fromEntries(merged) };
}

class AiSdkDecoder implements Decoder {
  readonly #output: Output;
  readonly #tools: AiSdkTools;
  readonly #openParts = new Set<string>();
  #metadata: unknown;
  #usage: unknown;
  #hasBegun = false;

  constructor(output: Output, { reply }: Prior) {
    this.#output = output;
    this.#tools = new AiSdkTools(output);
    this.#metadata = reply?.native?.['ai-sdk']?.metadata;
  }

  read(chunk: Fields): boolean {
    const type = string(chunk.type) ?? '';
    if (!this.#hasBegun || chunk.messageId || chunk.messageMetadata) this.#updateMessage(chunk);
    if (type.startsWith('text-')) return this.#readText('text', type, chunk);
    if (type.startsWith('tool-')) return this.#tools.read(chunk);
    if (readAside(chunk, this.#output)) return true;
    if (type.startsWith('reasoning-')) return this.#readText('thinking', type, chunk);
    return this.#readLifecycle(type, chunk);
  }

  /** A stream that a route writes by hand need not have a `finish`. */
  done(): void {
    this.#output.reach('over');
  }

  /** There is no usage unless the server adds it, and then it does so under the SDK's own names. */
  end(): void {
    const usage = object(this.#usage);
    const { inputTokenDetails: input, outputTokenDetails: output } = usage;
    this.#output.usage({
      inputTokens: number(usage.inputTokens),
      cachedInputTokens: number(usage.cachedInputTokens ?? object(input).cacheReadTokens),
      outputTokens: number(usage.outputTokens),
      reasoningTokens: number(usage.reasoningTokens ?? object(output).reasoningTokens),
    });
  }

  #readLifecycle(type: string, chunk: Fields): boolean {
    const output = this.#output;
    switch (type) {
      case 'start-step':
        output.startMessage();
        return true;
      case 'reset-step':
        output.emit({ type: 'part.retract' });
        return true;
      case 'finish':
        this.#finish(chunk);
        return true;
      case 'abort':
        output.interrupt();
        return true;
      case 'error':
        output.fail(errorOf(chunk));
        // The SDK goes on after an error, perhaps with a slow step.
        output.reach('whole');
        return true;
      case 'steering-message': {
        const parts = objects(chunk.parts).flatMap(({ text }, index): Part[] =>
          typeof text === 'string' ? [{ type: 'text', id: String(index), text }] : [],
        );
        const message = { id: String(chunk.id), role: 'user', parts } as const;
        output.emit({ type: 'message.added', message });
        return true;
      }
      default:
        return /^(start|finish-step|message-metadata|raw)$/.test(type);
    }
  }

  #finish({ finishReason: reason, totalUsage }: Fields): void {
    const output = this.#output;
    this.#usage = totalUsage ?? this.#usage;
    output.endMessage(finishReasonOf(reason));
    // Data parts, such as a title, may follow long after.
    output.reach('whole');
    if (reason === 'interrupted') output.interrupt();
    if (reason === 'error') output.fail(errorOf(undefined, 'The model stopped with an error.'));
  }

  #updateMessage({ messageId, messageMetadata }: Fields): void {
    const { model, modelId, usage, totalUsage } = object(messageMetadata);
    this.#hasBegun = true;
    this.#metadata = merge(this.#metadata, messageMetadata ?? undefined);
    this.#usage = totalUsage ?? usage ?? this.#usage;
    const native = nativeOf({ id: string(messageId), metadata: this.#metadata }) ?? {
      'ai-sdk': {},
    };
    this.#output.emit({ type: 'message.update', model: string(model ?? modelId), native });
  }

  #readText(kind: TextKind, type: string, chunk: Fields): boolean {
    const output = this.#output;
    // Text and reasoning may use the same id at the same time.
    const partId = `${kind}:${String(chunk.id)}`;
    const { providerMetadata, citations } = chunk;
    if (type.endsWith('-delta')) {
      output.delta(kind, chunk.delta ?? chunk.text ?? chunk.textDelta, partId);
      if (!providerMetadata) return true;
      const native = nativeOf({ providerMetadata });
      output.emit({ type: 'message.delta', kind, delta: '', partId, native });
    } else if (type.endsWith('-start')) {
      if (this.#openParts.has(partId)) output.emit({ type: 'part.end', partId });
      this.#openParts.add(partId);
      const native = nativeOf({ id: kind === 'thinking' ? chunk.id : undefined, providerMetadata });
      output.emit({ type: 'message.delta', kind, delta: '', partId, native });
    } else if (type.endsWith('-end')) {
      this.#openParts.delete(partId);
      output.emit({ type: 'part.end', partId, native: nativeOf({ providerMetadata, citations }) });
      for (const { source, citedText: excerpt } of objects(citations)) {
        output.source({ ...object(source), excerpt });
      }
    } else {
      return false;
    }
    return true;
  }
}

/** The AI SDK's UI message stream, versions 5 to 7. */
export const aiSdk = {
  name: 'ai-sdk',
  createDecoder: (output, prior): Decoder => new AiSdkDecoder(output, prior),
} as const satisfies Format;
