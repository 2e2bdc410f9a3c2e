// The stream of Flowise's prediction API, whose every event is `{ event, data }`.
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { number, object, objects, string, type Fields } from '../../json.js';
import { toolEnd, warning } from '../common-events.js';

/** `start` repeats the first token. The others trace the flow, or carry speech. */
const silentEvents = /^(start|agentFlow|agentReasoning|nextAgent|tts_)/;

class FlowiseDecoder implements Decoder {
  readonly #output: Output;
  /** Calls have no ids, and a list may name earlier ones again, so they go by name and input. */
  readonly #calls = new Map<string, { callId: string; hasEnded?: boolean }>();

  constructor(output: Output) {
    this.#output = output;
  }

  read({ event, data }: Fields): boolean {
    const output = this.#output;
    const fields = object(data);
    switch (event) {
      case 'token':
        output.delta('text', data);
        break;
      case 'calledTools':
      case 'usedTools':
        for (const call of objects(data)) this.#readCall(call, event === 'usedTools');
        break;
      case 'sourceDocuments':
        for (const { pageContent, metadata } of objects(data)) {
          const { source, title = source } = object(metadata);
          const url = /^https?:/.test(String(source)) ? source : undefined;
          output.source({ url, title, excerpt: pageContent });
        }
        break;
      case 'usageMetadata':
        output.usage({
          inputTokens: number(fields.input_tokens),
          outputTokens: number(fields.output_tokens),
        });
        break;
      case 'metadata':
        output.emit({ type: 'message.update', native: { flowise: { chatId: fields.chatId } } });
        break;
      case 'action':
        output.emit(
          warning('The flow waits for a decision, which cannot be given from here.', 'approval'),
        );
        break;
      case 'error':
        output.fail(errorOf(data));
        break;
      case 'abort':
        output.interrupt();
        break;
      case 'end':
        output.endMessage('stop');
        break;
      default:
        return silentEvents.test(String(event));
    }
    return true;
  }

  #readCall(fields: Fields, hasEnded: boolean): void {
    const name = string(fields.tool ?? fields.name) ?? 'tool';
    const input = fields.toolInput ?? fields.args;
    const key = JSON.stringify([name, input]);
    const call = this.#calls.get(key) ?? { callId: this.#output.newCallId() };
    const { callId } = call;
    if (!this.#calls.has(key)) {
      this.#output.wholeCall({ callId, name }, typeof input === 'string' ? { input } : input);
    }
    this.#calls.set(key, call);
    if (!hasEnded || call.hasEnded) return;
    call.hasEnded = true;
    this.#output.emit(toolEnd(callId, fields.error || fields.toolOutput, fields.error));
  }
}

/** Flowise's streamed predictions. A whole one is read as `text`. */
export const flowise = {
  name: 'flowise',
  thinkTags: true,
  createDecoder: (output): Decoder => new FlowiseDecoder(output),
} as const satisfies Format;
