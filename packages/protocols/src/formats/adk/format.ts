// The events of Google's Agent Development Kit, from `/run_sse`, `/run` or a route of one's own.
import type { TextKind } from '#core';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { isObject, object, objects, string, type Fields } from '../../json.js';
import { camelCased } from '../camel-case.js';
import { finishReasonOf, usageOf } from '../gemini/format.js';
import { GeminiParts } from '../gemini/parts.js';

const kindOf = ({ text, thought }: Fields): TextKind | undefined =>
  typeof text !== 'string' ? undefined : thought ? 'thinking' : 'text';

/** What one agent has under way. Agents that run in parallel interleave their events. */
interface Speaker {
  /** What partial events have shown. A whole event then sends it again. */
  readonly drafts: Map<TextKind, { partId: string; text: string }>;
  /** Several events repeat the count of one model call, so the last of them stands. */
  usage?: Fields;
}

class AdkDecoder implements Decoder {
  readonly #output: Output;
  readonly #parts: GeminiParts;
  readonly #speakers = new Map<unknown, Speaker>();
  #partCount = 0;
  #reason = 'STOP';

  constructor(output: Output) {
    this.#output = output;
    this.#parts = new GeminiParts(output);
  }

  read(given: Fields): boolean {
    if (given.author === undefined) return false;
    const event = camelCased(given, /^(args|response|actions)$/);
    const { author, partial, usageMetadata, finishReason, errorCode, errorMessage } = event;
    if (author === 'user') return true;
    if (this.#speakers.size === 0) this.#output.startMessage(event.modelVersion);
    const speaker: Speaker = this.#speakers.get(author) ?? { drafts: new Map() };
    this.#speakers.set(author, speaker);

    const parts = objects(object(event.content).parts);
    if (partial) for (const part of parts) this.#readPartial(part, speaker);
    else if (parts.length > 0) this.#readWhole(parts, speaker);
    if (parts.length > 0 && isObject(usageMetadata)) speaker.usage = usageMetadata;
    if (!partial && (finishReason || parts.some((part) => part.functionResponse))) {
      this.#countUsage(speaker);
    }
    for (const chunk of objects(object(event.groundingMetadata).groundingChunks)) {
      const { uri: url, title } = object(chunk.web ?? chunk.retrievedContext);
      this.#output.source({ url, title });
    }

    // The token limit and a refusal come as error codes too.
    const code = string(errorCode);
    this.#reason = code ?? string(finishReason) ?? this.#reason;
    if ((code || errorMessage) && !/length|refusal/.test(finishReasonOf(this.#reason, false))) {
      const message = string(errorMessage) ?? `The model stopped: ${code}.`;
      this.#output.fail({ code: code ?? 'provider', message });
    }
    return true;
  }

  /** The protocol has no end mark, but text that was never sent whole shows a cut. */
  end(isClean: boolean): void {
    const speakers = [...this.#speakers.values()];
    for (const speaker of speakers) this.#countUsage(speaker);
    const finishReason = finishReasonOf(this.#reason, false);
    const isCut = finishReason === 'stop' && speakers.some(({ drafts }) => drafts.size > 0);
    if (isClean && !isCut) this.#output.endMessage(finishReason);
  }

  /** Calls are left to the whole event, which always has them. */
  #readPartial(part: Fields, { drafts }: Speaker): void {
    const kind = kindOf(part);
    if (!kind || !part.text) return;
    const thinking = drafts.get('thinking');
    if (thinking && kind === 'text' && !drafts.has(kind)) this.#endPart(thinking.partId);
    const draft = drafts.get(kind) ?? { partId: String(this.#partCount++), text: '' };
    drafts.set(kind, draft);
    draft.text += part.text;
    this.#output.delta(kind, part.text, draft.partId);
  }

  #readWhole(parts: readonly Fields[], { drafts }: Speaker): void {
    for (const [kind, { partId, text: shown }] of drafts) {
      const text = parts.map((part) => (kindOf(part) === kind ? part.text : '')).join('');
      // A callback may have rewritten what the model said.
      if (text && text !== shown) this.#output.emit({ type: 'part.replace', partId, text });
      this.#endPart(partId);
    }
    for (const part of parts) {
      const kind = kindOf(part);
      const call = object(part.functionCall);
      if (call.name === 'adk_request_confirmation') this.#askApproval(call);
      else if (!kind || !drafts.has(kind)) this.#parts.read(part);
    }
    // One whole event is one message, and does not run on into the next agent's.
    if (parts.some(kindOf)) this.#endPart(undefined);
    drafts.clear();
  }

  #askApproval({ id, args }: Fields): void {
    const { originalFunctionCall, original_function_call } = object(args);
    const call = object(originalFunctionCall ?? original_function_call);
    const ask = {
      id: String(id),
      callId: string(call.id),
      name: string(call.name),
      input: call.args,
    };
    this.#output.emit({ type: 'ask.opened', ask: { ...ask, kind: 'approval' } });
  }

  #endPart(partId: string | undefined): void {
    this.#output.emit({ type: 'part.end', partId });
  }

  #countUsage(speaker: Speaker): void {
    this.#output.usage(usageOf(speaker.usage ?? {}));
    speaker.usage = undefined;
  }
}

/** ADK's events, with their fields in camel case or snake case. */
export const adk = {
  name: 'adk',
  createDecoder: (output): Decoder => new AdkDecoder(output),
} as const satisfies Format;
