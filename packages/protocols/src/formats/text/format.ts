import { errorOf, isErrorFrame } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { isObject, string, type Fields } from '../../json.js';

/** Where hand-written backends put their text, the likeliest first. */
const textFields = [
  'delta',
  'token',
  'text',
  'content',
  'chunk',
  'answer',
  'reply',
  'response',
  'completion',
  'output',
  'result',
  'generated_text',
  'message',
  'data',
];

function textIn(data: Fields, depth = 0): string | undefined {
  for (const field of textFields) {
    const value = data[field];
    const text = isObject(value) && depth < 2 ? textIn(value, depth + 1) : value;
    if (typeof text === 'string') return text;
  }
  return undefined;
}

const saysItFailed = (data: Fields): boolean =>
  data.success === false ||
  data.ok === false ||
  data.status === 'error' ||
  Number(data.statusCode ?? data.status ?? data.code) >= 400 ||
  (data.detail !== undefined && Object.keys(data).length === 1);

const thinkingNames = /think|reason|thought/i;
const endNames = /^(done|end|finish|complete|close|final)/i;
const otherNames =
  /^(start|open|connect|init|status|meta|ping|heartbeat|keep|info|progress|tool|source|usage)/i;

function createDecoder(output: Output): Decoder {
  let hasText = false;
  /** Returns false for an event whose name says that it is not part of the reply. */
  const write = (text: string | undefined, name = ''): boolean => {
    if (otherNames.test(name)) return false;
    // A last event repeats the whole reply, if it holds anything.
    if (endNames.test(name) && hasText) return true;
    const kind = thinkingNames.test(name) ? 'thinking' : 'text';
    hasText ||= kind === 'text' && Boolean(text);
    output.delta(kind, text);
    return text !== undefined;
  };
  return {
    read(data, event) {
      if (isErrorFrame({ text: '', value: data, event })) return false;
      const name = string(data.type ?? data.event) ?? event;
      if (saysItFailed(data)) output.fail(errorOf(data));
      else return write(textIn(data), name) || data.done === true || /^start$/.test(name ?? '');
      return true;
    },
    readText: (text, event) => void write(text, event),
    done: () => output.reach('over'),
    end(isClean) {
      if (isClean) output.reach('over');
    },
  };
}

/** Plain text: raw, on SSE data lines, or in a field such as `text` or `token` of JSON objects. */
export const text = {
  name: 'text',
  prefersText: true,
  createDecoder,
} as const satisfies Format;
