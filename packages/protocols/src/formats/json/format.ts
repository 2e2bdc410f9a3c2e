import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { object, string, type Fields } from '../../json.js';
import { Repeats } from '../../text/repeats.js';
import { isLast } from '../text/format.js';
import { MessageReader, roleOf } from './messages.js';
import { isAgenta, isBlock, isMessage, messagesIn } from './shapes.js';

const isPrompt = (message: Fields): boolean => /user|system/.test(roleOf(message));

function createDecoder(output: Output): Decoder {
  const reader = new MessageReader(output);
  const answer = new Repeats();

  /** Some servers stream a message for each token, and close with one that holds them all. */
  const withoutRepeat = (message: Fields, data: Fields): Fields => {
    const field = data.type === 'text' ? 'text' : 'content';
    return { ...message, [field]: answer.next(message[field], isLast(data)) };
  };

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
        reader.read(withoutRepeat(data, data));
      } else {
        const messages = messagesIn(data);
        if (!messages) return false;
        readThread(messages.map((message) => withoutRepeat(message, messages[1] ? {} : data)));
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
  createDecoder,
} as const satisfies Format;
