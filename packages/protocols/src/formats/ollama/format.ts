import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { number, object, objects, string } from '../../json.js';
import { Repeats } from '../../text/repeats.js';

function createDecoder(output: Output): Decoder {
  let isOpen = false;
  let hasCalls = false;
  let answer = new Repeats();
  return {
    read(data) {
      if (data.error || typeof data.done !== 'boolean') return false;
      if (!isOpen) output.startMessage(data.model);
      isOpen = !data.done;
      const message = object(data.message);
      output.delta('thinking', message.thinking ?? data.thinking);
      const text = message.content ?? data.response;
      output.delta('text', answer.next(text, data.done && answer.isInPieces));
      for (const call of objects(message.tool_calls)) {
        const { name, arguments: input } = object(call.function);
        const callId = string(call.id) ?? output.newCallId();
        output.wholeCall({ callId, name: string(name) ?? 'tool' }, input);
        hasCalls = true;
      }
      if (data.done) {
        const { prompt_eval_count: input, eval_count: generated, done_reason: reason } = data;
        output.usage({ inputTokens: number(input), outputTokens: number(generated) });
        output.endMessage(reason === 'length' ? 'length' : hasCalls ? 'tool-calls' : 'stop');
        hasCalls = false;
        answer = new Repeats();
      }
      return true;
    },
  };
}

/** Ollama's own `/api/chat` and `/api/generate`. */
export const ollama = {
  name: 'ollama',
  thinkTags: true,
  createDecoder,
} as const satisfies Format;
