import type { FinishReason, Usage } from '#core';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { number, object, objects, string, sum, type Fields } from '../../json.js';
import { CitedText } from '../cited-text.js';
import { isGemini } from '../detect.js';
import { GeminiParts } from './parts.js';

export const usageOf = (usage: Fields): Usage => ({
  inputTokens: sum(usage.promptTokenCount, usage.toolUsePromptTokenCount),
  cachedInputTokens: number(usage.cachedContentTokenCount),
  outputTokens: sum(usage.candidatesTokenCount, usage.thoughtsTokenCount),
  reasoningTokens: number(usage.thoughtsTokenCount),
});

export function finishReasonOf(reason: string, hasCalls: boolean): FinishReason {
  if (reason === 'STOP') return hasCalls ? 'tool-calls' : 'stop';
  if (reason === 'MAX_TOKENS') return 'length';
  return /SAFETY|RECITATION|BLOCK|PROHIBITED|SPII/.test(reason) ? 'refusal' : 'other';
}

class GeminiDecoder implements Decoder {
  readonly #output: Output;
  readonly #parts: GeminiParts;
  readonly #cited = new CitedText();
  #sources: Fields[] = [];
  #hasStarted = false;
  #reason: string | undefined;
  #explanation: string | undefined;
  #usage: Fields = {};

  constructor(output: Output) {
    this.#output = output;
    this.#parts = new GeminiParts(output);
  }

  read(data: Fields): boolean {
    if (!isGemini(data)) return false;
    if (!this.#hasStarted) this.#output.startMessage(data.modelVersion);
    this.#hasStarted = true;
    this.#usage = { ...this.#usage, ...object(data.usageMetadata) };
    if (object(data.promptFeedback).blockReason) this.#reason = 'BLOCKED';
    const candidate = objects(data.candidates).find(({ index }) => !index);
    if (candidate) this.#readCandidate(candidate);
    return !data.error;
  }

  /** A finish reason can come in mid-stream, so only the end of the body ends the message. */
  end(isClean: boolean): void {
    this.#output.usage(usageOf(this.#usage));
    const reason = this.#reason;
    if (!reason || !isClean) return;
    if (reason === 'STOP') this.#parts.closeCall();
    this.#output.endMessage(finishReasonOf(reason, this.#parts.hasCalls));
    if (/MALFORMED|UNEXPECTED/.test(reason)) {
      const text = this.#explanation ?? `The model stopped: ${reason}.`;
      this.#output.emit({ type: 'notice', level: 'error', text });
    }
  }

  #readGrounding({ groundingChunks, groundingSupports }: Fields): void {
    const listed = objects(groundingChunks).map((chunk) => {
      const { uri: url, title } = object(chunk.web ?? chunk.retrievedContext ?? chunk.maps);
      return { url, title };
    });
    // An event gives either the whole list again, or only what is new in it.
    const repeats = this.#sources.every(({ url }, index) => url === listed[index]?.url);
    this.#sources = repeats ? listed : [...this.#sources, ...listed];
    for (const source of listed) this.#output.source(source);
    for (const { segment, groundingChunkIndices: indices } of objects(groundingSupports)) {
      const { endIndex, text } = object(segment);
      const back = this.#cited.afterBytes(endIndex, string(text));
      for (const index of Array.isArray(indices) ? indices : []) {
        this.#output.source(this.#sources[Number(index)] ?? {}, back);
      }
    }
  }

  #readCandidate(candidate: Fields): void {
    const parts = objects(object(candidate.content).parts);
    parts.forEach((part) => this.#parts.read(part));
    for (const { text, thought } of parts) if (!thought) this.#cited.text += string(text) ?? '';
    if (candidate.groundingMetadata) this.#readGrounding(object(candidate.groundingMetadata));
    const { citationSources, citations } = object(candidate.citationMetadata);
    for (const { uri: url, title } of objects(citationSources ?? citations)) {
      this.#output.source({ url, title });
    }
    // Content after a finish reason needs one of its own.
    if (candidate.finishReason || parts.some(({ text }) => text !== '')) {
      this.#reason = string(candidate.finishReason);
      this.#explanation = string(candidate.finishMessage);
    }
  }
}

/** Gemini, as SSE, as a JSON array or whole. */
export const gemini = {
  name: 'gemini',
  createDecoder: (output): Decoder => new GeminiDecoder(output),
} as const satisfies Format;
