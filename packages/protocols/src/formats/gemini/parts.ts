import type { Native } from '#core';
import type { Output } from '../../decode/output.js';
import { isObject, object, objects, string, type Fields } from '../../json.js';
import { attachmentOf, toolEnd } from '../common-events.js';
import { PartialArgs } from './partial-args.js';

/** Reads the parts of Gemini contents, which have no boundaries and often no ids. */
export class GeminiParts {
  hasCalls = false;
  readonly #output: Output;
  /** Calls with no result yet, oldest first. */
  readonly #unanswered: { key: unknown; callId: string }[] = [];
  #streaming: { callId: string; args: PartialArgs } | undefined;

  constructor(output: Output) {
    this.#output = output;
  }

  read(part: Fields): void {
    const output = this.#output;
    const { thoughtSignature, functionCall, executableCode, toolCall } = part;
    const native = thoughtSignature ? { gemini: { thoughtSignature } } : undefined;
    const file = part.inlineData ?? part.fileData;
    const response = part.functionResponse ?? part.toolResponse;
    if (typeof part.text === 'string') {
      const kind = part.thought ? 'thinking' : 'text';
      if (part.text || native)
        output.emit({ type: 'message.delta', kind, delta: part.text, native });
    } else if (isObject(functionCall)) {
      this.#readCall(functionCall, native);
    } else if (isObject(executableCode)) {
      const call = { callId: this.#expect('code'), name: 'code_execution', native };
      output.wholeCall({ ...call, kind: 'execute', providerExecuted: true }, executableCode);
    } else if (isObject(part.codeExecutionResult)) {
      const { outcome = 'OUTCOME_OK', output: printed } = part.codeExecutionResult;
      this.#answer('code', printed, outcome !== 'OUTCOME_OK');
    } else if (isObject(toolCall)) {
      const name = string(toolCall.toolType)?.toLowerCase() ?? 'tool';
      const callId = this.#expect(toolCall.toolType, toolCall.id);
      output.wholeCall({ callId, name, providerExecuted: true, native }, toolCall.args);
    } else if (isObject(response)) {
      this.#answer(response.name ?? response.toolType, response.response, false, response.id);
    } else if (isObject(file)) {
      const { fileUri: url, data: base64, mimeType: mediaType, displayName: name } = file;
      output.file(attachmentOf({ url, base64, mediaType, name }), native);
    } else if (!native && Object.keys(part).length > 0) {
      output.report('unknown-event', `Skipped a part with ${Object.keys(part).join(', ')}.`);
    }
  }

  /** Completes the call whose arguments are streaming, if there is one. */
  closeCall(): void {
    if (!this.#streaming) return;
    const { callId, args } = this.#streaming;
    this.#streaming = undefined;
    this.#output.emit({ type: 'tool.ready', callId, input: args.value });
  }

  #readCall(call: Fields, native: Native | undefined): void {
    const name = string(call.name);
    if (name) {
      this.closeCall();
      this.hasCalls = true;
      this.#streaming = { callId: this.#expect(name, call.id), args: new PartialArgs() };
      this.#streaming.args.value = object(call.args);
      this.#output.startCall({ callId: this.#streaming.callId, name, native });
    }
    if (!this.#streaming) return;
    const { callId, args } = this.#streaming;
    for (const piece of objects(call.partialArgs)) this.#output.callInput(callId, args.add(piece));
    if (!call.willContinue) this.closeCall();
  }

  #expect(key: unknown, id?: unknown): string {
    const callId = string(id) ?? this.#output.newCallId();
    this.#unanswered.push({ key, callId });
    return callId;
  }

  #answer(key: unknown, result: unknown, isError: boolean, id?: unknown): void {
    const index = this.#unanswered.findIndex((call) =>
      id ? call.callId === id : call.key === key,
    );
    const [call] = index < 0 ? [] : this.#unanswered.splice(index, 1);
    if (call) this.#output.emit(toolEnd(call.callId, result, isError));
    else this.#output.malformed('a tool result follows no call');
  }
}
