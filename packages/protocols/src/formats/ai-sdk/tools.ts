import type { Native } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Output } from '../../decode/output.js';
import { compact, string, unlessEmpty, type Fields } from '../../json.js';

export function nativeOf(fields: Fields): Native | undefined {
  const kept = unlessEmpty(fields);
  return kept && { 'ai-sdk': kept };
}

/** Reads the `tool-…` chunks. What the client would keep on a tool part goes into `native`. */
export class AiSdkTools {
  readonly #output: Output;
  /** The calls of this stream that have no result yet. */
  readonly #open = new Map<string, { name: string; input?: unknown }>();

  constructor(output: Output) {
    this.#output = output;
  }

  read(chunk: Fields): boolean {
    const output = this.#output;
    if (chunk.type === 'tool-approval-response') return this.#readDecision(chunk);
    const callId = string(chunk.toolCallId ?? chunk.id);
    if (!callId) {
      output.malformed(`${String(chunk.type)} has no toolCallId`);
      return true;
    }
    switch (chunk.type) {
      case 'tool-input-delta':
        output.callInput(callId, chunk.inputTextDelta ?? chunk.delta);
        break;
      case 'tool-input-start':
        this.#describe(callId, chunk);
        break;
      case 'tool-input-available':
      case 'tool-call':
        this.#describe(callId, chunk);
        output.emit({ type: 'tool.ready', callId, input: chunk.input });
        break;
      case 'tool-input-error':
        this.#describe(callId, chunk);
        output.emit({ type: 'tool.ready', callId, input: chunk.input });
        this.#end(callId, chunk, { isInputInvalid: true });
        break;
      case 'tool-approval-request':
        this.#ask(callId, chunk);
        break;
      case 'tool-output-available':
      case 'tool-result':
      case 'tool-output-error':
      case 'tool-error':
        if (chunk.preliminary) output.emit({ type: 'tool.update', callId, output: chunk.output });
        else this.#end(callId, chunk);
        break;
      case 'tool-output-denied': {
        const native = nativeOf({ isDenialConfirmed: true });
        output.emit({ type: 'tool.end', callId, state: 'denied', native });
        this.#open.delete(callId);
        break;
      }
      default:
        return chunk.type === 'tool-input-end';
    }
    return true;
  }

  #describe(callId: string, chunk: Fields): void {
    const { dynamic, toolMetadata, providerMetadata: callProviderMetadata } = chunk;
    const known = this.#open.get(callId);
    const name = string(chunk.toolName) ?? known?.name ?? 'tool';
    this.#open.set(callId, { name, input: chunk.input });
    this.#output.emit({
      type: known ? 'tool.update' : 'tool.start',
      callId,
      name,
      title: string(chunk.title),
      providerExecuted:
        typeof chunk.providerExecuted === 'boolean' ? chunk.providerExecuted : undefined,
      native: nativeOf({ dynamic, toolMetadata, callProviderMetadata }),
    });
  }

  #end(callId: string, chunk: Fields, marks: Fields = {}): void {
    const isError = String(chunk.type).endsWith('error');
    const { toolMetadata, providerMetadata: resultProviderMetadata } = chunk;
    this.#open.delete(callId);
    this.#output.emit({
      type: 'tool.end',
      callId,
      output: isError ? undefined : chunk.output,
      error: isError ? (string(chunk.errorText) ?? errorOf(chunk.error).message) : undefined,
      native: nativeOf({ ...marks, toolMetadata, resultProviderMetadata }),
    });
  }

  #ask(callId: string, chunk: Fields): void {
    const id = string(chunk.approvalId) ?? callId;
    const { signature, approvalDescriptor: descriptor, inputSchemaInput, isAutomatic } = chunk;
    const native = nativeOf({
      approval: compact({ id, signature, descriptor, inputSchemaInput, isAutomatic }),
    });
    const call = this.#open.get(callId);
    const detail = string(chunk.reason);
    this.#output.emit({ type: 'tool.update', callId, native });
    const ask = compact({ kind: 'approval', id, callId, ...call, detail } as const);
    this.#output.emit({ type: 'ask.opened', ask });
  }

  #readDecision({ approvalId, approved, reason }: Fields): boolean {
    const answer = compact({ approved: approved === true, reason: string(reason) });
    this.#output.emit({ type: 'ask.answered', askId: String(approvalId), answer });
    return true;
  }
}
