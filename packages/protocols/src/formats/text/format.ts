// The replies of hand-written backends. Only what is named or placed as text is shown: the rest is
// reported, so that a body in some other protocol fails and is not drawn as the answer.
import type { TextKind } from '#core';
import { errorOf, excerpt, isErrorFrame } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { opensLikeJson, type Frame } from '../../framing/frame.js';
import { isObject, object, string, type Fields } from '../../json.js';
import { Repeats } from '../../text/repeats.js';
import { Tokens } from './tokens.js';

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

interface Found {
  readonly field: string;
  readonly text: string;
}

function textIn(data: Fields, depth = 0): Found | undefined {
  for (const field of textFields) {
    const text = data[field];
    if (typeof text === 'string') return { field, text };
    const inner = isObject(text) && depth < 2 && textIn(text, depth + 1);
    if (inner) return inner;
  }
  return undefined;
}

const saysItFailed = (data: Fields): boolean =>
  data.success === false ||
  data.ok === false ||
  data.status === 'error' ||
  Number(data.statusCode ?? data.status ?? data.code) >= 400 ||
  (data.detail !== undefined && Object.keys(data).length === 1);

/** Whether an event flags itself as the last. */
export const isLast = (data: Fields): boolean =>
  Object.keys(data).some(
    (key) => data[key] && /^(is_?)?(done|final|finish|complete|last|end|stop)/i.test(key),
  ) || /^(done|complete|finish)/.test(String(data.status));

const otherNames =
  /\b(start|open|connect|init|status|meta|ping|heartbeat|keep|info|progress|tool|function|source|citation|usage|user|human|input|prompt|system|id\b|log|debug|title|suggest)/i;
const endNames = /\b(done|end|finish|complete|close|final|stop)/i;
const textNames =
  /^$|token|text|delta|chunk|content|message|msg|answer|reply|response|completion|output|result|stream|data|assistant|word|partial|generat|update|\b(ai|bot|llm|chat|item)\b/i;

type Role = TextKind | 'end' | 'other' | undefined;

/** What an event holds, by the words of its name. Undefined if they do not say. */
function roleOf(name = ''): Role {
  const words = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
  if (otherNames.test(words)) return 'other';
  if (endNames.test(words)) return 'end';
  if (/think|reason|thought/i.test(words)) return 'thinking';
  return textNames.test(words) ? 'text' : undefined;
}

/** End marks other than `[DONE]`, and the words that stand as the data of an event named `end`. */
const endMark = /^\s*(\[|<\|?|__)(done|end|eos|eof|complete|finished)(\]|\|?>|__)\s*$/i;
const endWords =
  /^\W*(stream\W*)?(done|end|eof|stop|finish|complete|close|ok|true|null|)(e?d)?\W*$/i;

/** A greeting, an id, or an event that was printed as an object or encoded twice. */
const notProse =
  /^(connected$|ping$|\[object \w+\]$|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$|[[(]?\{'\w+':|\('\w+', |"\{\\"\w+\\":.*\}"$|content=['"].* \w+=)/;

class PlainDecoder implements Decoder {
  readonly #output: Output;
  readonly #tokens: Tokens;
  readonly #answer = new Repeats();
  /** The field and the name under which the answer last came. */
  #field: string | undefined;
  #name: string | undefined;
  /** Objects after bare tokens. The model wrote them if more tokens follow. */
  readonly #undecided: Frame[] = [];
  #lastNamed: { name: string | undefined; role: Role } = { name: undefined, role: 'text' };

  constructor(output: Output) {
    this.#output = output;
    this.#tokens = new Tokens(output);
  }

  read(data: Fields, event?: string): boolean {
    if (isErrorFrame({ text: '', value: data, event })) return false;
    if (saysItFailed(data)) {
      this.#output.fail(errorOf(data));
      return true;
    }
    // Hugging Face's server marks a token such as `</s>` in this way.
    if (object(data.token).special === true) return true;
    const name = string(data.type ?? data.event) ?? event;
    const found = textIn(data) ?? this.#digitsIn(data);
    const role =
      this.#roleOf(name) ?? (/delta|token|chunk|answer/.test(found?.field ?? '') && 'text');
    if (!found || !role || role === 'other') {
      return role === 'end' || data.done === true || name === 'start' || name === 'begin';
    }
    const { field, text } = found;
    if (role === 'thinking') this.#output.delta(role, text);
    else if (role === 'end') this.#close(text, name);
    else {
      const mayRepeat = field !== this.#field || name !== this.#name || isLast(data);
      this.#output.delta('text', this.#answer.next(text, mayRepeat));
      [this.#field, this.#name] = [field, name];
    }
    return true;
  }

  readSse(frame: Frame): boolean {
    const { text, value, event } = frame;
    const tokens = this.#tokens;
    const role = this.#roleOf(event);
    if (isErrorFrame(frame)) return false;
    if (isObject(value) && !(tokens.areBare && text.trim() === '{}')) {
      const isEvent =
        event ?? value.type ?? value.event ?? otherNames.test(text.replace(/_/g, ' '));
      if (this.read(value, event)) return true;
      return !isEvent && tokens.areBare && this.#undecided.push(frame) > 0;
    }
    const isList = Array.isArray(value) && value.some((item) => typeof item !== 'number');
    if (role === 'end' && !isList) this.#close(string(value) ?? text, event);
    if (role === 'end' || endMark.test(string(value) ?? text)) return true;
    if (role !== 'text' && role !== 'thinking') return false;
    // Broken JSON is not text, and must not be shown as the reply.
    const isBroken = opensLikeJson(text) && !tokens.areBare && text.trim() !== '{"';
    if (isBroken || (tokens.isEmpty && (isList || notProse.test(text)))) return false;
    if (this.#field !== undefined) {
      // Among objects, a list is data of some other kind.
      if (Array.isArray(value)) return false;
      this.#output.delta(role, string(value) ?? text);
      return true;
    }
    for (const token of [...this.#undecided.splice(0), frame]) {
      const written = tokens.write(token, role);
      if (role === 'text') this.#answer.add(written);
    }
    return true;
  }

  readText(text: string): void {
    this.#output.delta('text', text);
  }

  done(): void {
    this.#output.reach('over');
  }

  end(isClean: boolean): void {
    for (const { text } of this.#undecided) {
      this.#output.report('unknown-event', `Skipped an unknown event: ${excerpt(text)}`);
    }
    if (isClean) this.done();
  }

  /** Most events have the name of the one before. */
  #roleOf(name: string | undefined): Role {
    if (name !== this.#lastNamed.name) this.#lastNamed = { name, role: roleOf(name) };
    return this.#lastNamed.role;
  }

  /** A token of digits that was sent as a number. A `token` alone may be its id. */
  #digitsIn(data: Fields): Found | undefined {
    const fields = this.#field ? [this.#field] : ['delta', 'text', 'content', 'response'];
    const field = fields.find((name) => typeof data[name] === 'number');
    return field ? { field, text: String(data[field]) } : undefined;
  }

  /** An event that is named as the end holds the whole answer, if it holds any of it. */
  #close(text: string, name: string | undefined): void {
    const isAnswer = this.#answer.isEmpty ? !endWords.test(text) : name === this.#name;
    const rest = this.#answer.restOf(text) ?? (isAnswer ? text : '');
    if (isAnswer) this.#name = name;
    this.#output.delta('text', this.#answer.add(rest));
  }
}

/** Plain text: raw, on SSE data lines, or in a field such as `text` or `token` of JSON objects. */
export const text = {
  name: 'text',
  prefersText: true,
  createDecoder: (output): Decoder => new PlainDecoder(output),
} as const satisfies Format;
