// Cohere's Chat API v2, as it is sent or as its SDKs give it.
import type { FinishReason } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { lookUp, number, object, objects, string, type Fields } from '../../json.js';
import { camelCased } from '../camel-case.js';
import { CitedText } from '../cited-text.js';

const finishReasons: Record<string, FinishReason> = {
  COMPLETE: 'stop',
  STOP_SEQUENCE: 'stop',
  MAX_TOKENS: 'length',
  TOOL_CALL: 'tool-calls',
};

/** A streamed event holds one item where a whole message holds a list. */
const itemsOf = (value: unknown): Fields[] => objects([value].flat());

class CohereDecoder implements Decoder {
  readonly #output: Output;
  /** The calls that are streaming, by index. */
  readonly #calls = new Map<unknown, string>();
  #cited = new CitedText();

  constructor(output: Output) {
    this.#output = output;
  }

  read(given: Fields): boolean {
    const data = camelCased(given, /^(document|toolOutput)$/);
    const { type, index, delta } = data;
    if (type === undefined && data.finishReason) {
      this.#start();
      this.#readMessage(object(data.message), undefined);
      this.#finish(data);
    } else if (type === 'message-start') {
      this.#start();
    } else if (type === 'message-end') {
      this.#finish(object(delta));
    } else if (type === 'tool-call-end') {
      this.#endCall(index);
    } else if (/^(content|tool-plan|tool-call|citation)-(start|delta|end)$/.test(String(type))) {
      this.#readMessage(object(object(delta).message), index);
    } else {
      return type === 'debug';
    }
    return true;
  }

  #start(): void {
    this.#cited = new CitedText();
    this.#output.startMessage();
  }

  #readMessage({ toolPlan, content, citations, toolCalls }: Fields, index: unknown): void {
    const output = this.#output;
    output.delta('thinking', toolPlan);
    for (const { text, thinking } of itemsOf(content)) {
      output.delta('thinking', thinking);
      output.delta('text', text);
      this.#cited.text += string(text) ?? '';
    }
    for (const citation of itemsOf(citations)) this.#readCitation(citation);
    for (const call of itemsOf(toolCalls)) {
      const { name, arguments: input } = object(call.function);
      if (name) {
        this.#endCall(index);
        const callId = string(call.id) ?? output.newCallId();
        this.#calls.set(index, callId);
        output.startCall({ callId, name: string(name) ?? 'tool' });
      }
      const callId = this.#calls.get(index);
      if (callId) output.callInput(callId, input);
    }
  }

  #readCitation({ type = 'TEXT_CONTENT', end, sources }: Fields): void {
    const back = type === 'TEXT_CONTENT' ? this.#cited.afterCodePoints(end) : undefined;
    for (const { id, document, toolOutput } of objects(sources)) {
      const { url, title = id, snippet, text } = object(document ?? toolOutput);
      this.#output.source({ url, title, excerpt: snippet ?? text }, back);
    }
  }

  #endCall(index: unknown): void {
    const callId = this.#calls.get(index);
    if (callId) this.#output.emit({ type: 'tool.ready', callId });
    this.#calls.delete(index);
  }

  #finish({ finishReason: reason, usage, error }: Fields): void {
    for (const index of this.#calls.keys()) this.#endCall(index);
    const { tokens, billedUnits, cachedTokens } = object(usage);
    const { inputTokens, outputTokens } = object(tokens ?? billedUnits);
    this.#output.usage({
      inputTokens: number(inputTokens),
      cachedInputTokens: number(cachedTokens),
      outputTokens: number(outputTokens),
    });
    this.#output.endMessage(lookUp(finishReasons, reason) ?? 'other');
    if (error || reason === 'ERROR' || reason === 'TIMEOUT') {
      this.#output.fail(errorOf(error, `The model stopped: ${reason}.`));
    }
  }
}

/** Cohere's Chat API v2, streamed or whole. */
export const cohere = {
  name: 'cohere',
  createDecoder: (output): Decoder => new CohereDecoder(output),
} as const satisfies Format;
