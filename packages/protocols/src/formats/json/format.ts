import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { isObject, object, objects, string, type Fields } from '../../json.js';
import { MessageReader, roleOf } from './messages.js';

const isMessage = (value: unknown): boolean => {
  const { role, content, parts, tool_calls: calls } = object(value);
  if (Array.isArray(content)) return true;
  return (role !== undefined || Array.isArray(parts)) && (content ?? parts ?? calls) != null;
};

const isBlock = ({ type, text, thinking, name, id, tool_use_id }: Fields): boolean =>
  (/^(text|thinking|reasoning)$/.test(String(type)) && typeof text === 'string') ||
  (type === 'thinking' && typeof thinking === 'string') ||
  (type === 'tool_use' && name !== undefined) ||
  (type === 'tool_result' && (tool_use_id ?? id) !== undefined);

const isPrompt = (message: Fields): boolean => /user|system/.test(roleOf(message));

const isAgenta = ({ data, status, version }: Fields): boolean =>
  'outputs' in object(data) || (version !== undefined && 'code' in object(status));

/** The messages in a value, through the wrappers that backends put around them. */
export function messagesIn(value: unknown, depth = 0): Fields[] | undefined {
  if (Array.isArray(value)) return objects(value);
  if (isMessage(value)) return [object(value)];
  if (!isObject(value) || depth > 2) return undefined;
  const { messages, message, outputs, output, data, contents } = value;
  return [messages, contents, message, outputs, output, data]
    .map((inner) => messagesIn(inner, depth + 1))
    .find((found) => found?.some(isMessage));
}

function createDecoder(output: Output): Decoder {
  const reader = new MessageReader(output);

  /** A backend may return the whole thread. The reply is what follows the last prompt. */
  const readThread = (messages: readonly Fields[]): void => {
    const end = messages.findLastIndex((message) => !isPrompt(message)) + 1;
    const start = messages.slice(0, end).findLastIndex(isPrompt) + 1;
    for (const message of end > 0 ? messages.slice(start, end) : messages.slice(-1)) {
      reader.read(message);
      output.emit({ type: 'message.end' });
    }
  };

  const readAgenta = ({ data, status }: Fields): void => {
    const { outputs } = object(data);
    const messages = messagesIn(outputs);
    if (Number(object(status).code) >= 400) output.fail(errorOf(status));
    if (messages?.some((message) => isMessage(message) || isBlock(message))) readThread(messages);
    else if (typeof outputs === 'string') output.delta('text', outputs);
    else if (outputs != null && !/^(\[\]|\{("messages":\[\])?\})$/.test(JSON.stringify(outputs))) {
      output.delta('text', `\`\`\`json\n${JSON.stringify(outputs, null, 2)}\n\`\`\``);
    }
  };

  return {
    read(data) {
      if (data.error) return false;
      if (isAgenta(data)) {
        readAgenta(data);
      } else if (isMessage(data) && isPrompt(data)) {
        // The items of a top-level array come one at a time, so the reply is yet to come.
        output.emit({ type: 'part.retract' });
      } else if (isMessage(data) || isBlock(data) || (!data.type && string(data.content))) {
        reader.read(data);
      } else {
        const messages = messagesIn(data);
        if (!messages) return false;
        readThread(messages);
      }
      return true;
    },
    done: () => output.reach('over'),
    end(isClean) {
      if (isClean) output.reach('over');
    },
  };
}

/** Whole replies that are no provider's own: messages, lists of blocks, and Agenta's `data.outputs`. */
export const json = {
  name: 'json',
  detect: (data) =>
    isAgenta(data) ||
    isBlock(data) ||
    (data.type !== 'message_start' && messagesIn(data) !== undefined),
  createDecoder,
} as const satisfies Format;
