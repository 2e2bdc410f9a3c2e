import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { number, object } from '../../json.js';
import { finishReasonOf } from '../ai-sdk/finish-reason.js';
import { AiSdkTools } from '../ai-sdk/tools.js';
import { attachmentOf } from '../common-events.js';

function createDecoder(output: Output): Decoder {
  const tools = new AiSdkTools(output);
  let hasSteps = false;
  return {
    read({ partCode: code, part }) {
      const fields = object(part);
      switch (code) {
        case '0':
        case 'g':
          output.delta(code === 'g' ? 'thinking' : 'text', part);
          return true;
        case '2':
        case '8':
          output.emit({ type: 'custom', name: code === '2' ? 'data' : 'annotations', data: part });
          return true;
        case '3':
          output.fail(errorOf(part));
          return true;
        case 'b':
          return tools.read({ ...fields, type: 'tool-input-start' });
        case 'c':
          return tools.read({ ...fields, type: 'tool-input-delta', delta: fields.argsTextDelta });
        case '9':
          return tools.read({ ...fields, type: 'tool-input-available', input: fields.args });
        case 'a':
          return tools.read({ ...fields, type: 'tool-output-available', output: fields.result });
        case 'h':
          output.source(fields);
          return true;
        case 'k':
          output.file(attachmentOf({ base64: fields.data, mediaType: fields.mimeType }));
          return true;
        case 'f':
          hasSteps = true;
          output.startMessage();
          return true;
        case 'd': {
          const { promptTokens, completionTokens } = object(fields.usage);
          output.usage({
            inputTokens: number(promptTokens),
            outputTokens: number(completionTokens),
          });
          output.endMessage(finishReasonOf(fields.finishReason));
          return true;
        }
        default:
          // The end of a step, and reasoning's signatures.
          return code === 'e' || code === 'i' || code === 'j';
      }
    },
    // The SDK's adapters for other libraries send text alone, with no start and no finish.
    end(isClean) {
      if (isClean && !hasSteps) output.reach('over');
    },
  };
}

/** The data stream of AI SDK 4, whose lines look like `0:"text"`. */
export const aiSdk4 = {
  name: 'ai-sdk-4',
  createDecoder,
} as const satisfies Format;
