import type { Output } from '../../decode/output.js';
import { identifier, isObject, object, parseJson, string, type Fields } from '../../json.js';

interface Call {
  readonly callId: string;
  /** The id and index as the server gave them. */
  readonly id: string | undefined;
  readonly index: unknown;
  name: string | undefined;
  input: string;
  /** Its last fragment ended with a brace, so it is worth checking whether it is complete. */
  mayBeWhole?: boolean;
  fragments: number;
  lastFragment?: string;
  /** Each fragment began with the one before, as when a server sends all the input so far. */
  isCumulative?: boolean;
}

/** The same text for the same object, however it is spaced. Undefined if it is not a whole object. */
function canonical(input: string): string | undefined {
  const value = parseJson(input);
  return isObject(value) ? JSON.stringify(value) : undefined;
}

/** Sorts `tool_calls` fragments into calls, though servers omit, repeat and reuse indexes and ids. */
export class Calls {
  readonly #output: Output;
  #calls: Call[] = [];

  constructor(output: Output) {
    this.#output = output;
  }

  get isEmpty(): boolean {
    return this.#calls.length === 0;
  }

  read(fragment: Fields): void {
    const tool = object(fragment.function ?? fragment.custom);
    const name = string(tool.name);
    const given = tool.arguments ?? tool.input;
    const input = isObject(given) ? JSON.stringify(given) : (identifier(given) ?? '');
    const continued = this.#continued(fragment, name, input);
    // Some gateways put an empty call in every chunk.
    if (!continued && !name && !input && !fragment.id) return;
    const call = continued ?? this.#open(fragment, name);
    if (name && !call.name) {
      call.name = name;
      this.#output.emit({ type: 'tool.update', callId: call.callId, name });
    }
    // Gemini's compatible endpoint wants its thought signature back with the call.
    if (isObject(fragment.extra_content)) {
      const native = { 'openai-chat': { extra_content: fragment.extra_content } };
      this.#output.emit({ type: 'tool.update', callId: call.callId, native });
    }
    if (!input || this.#repeats(call, input)) return;
    // An opening `{}` is held back, since it may only stand in for the input that follows.
    if (call.input === '{}') call.input = '';
    call.input += input;
    call.fragments++;
    if (call.lastFragment)
      call.isCumulative = call.isCumulative !== false && input.startsWith(call.lastFragment);
    call.lastFragment = input;
    if (input.trim()) call.mayBeWhole = input.trimEnd().endsWith('}');
    if (call.input !== '{}') this.#output.callInput(call.callId, input);
  }

  /** Whether a fragment sends again, or adds an empty object to, an input that is whole already. */
  #repeats(call: Call, input: string): boolean {
    const again = call.mayBeWhole && input.startsWith('{') && canonical(input);
    const whole = again && canonical(call.input);
    return Boolean(whole) && (again === whole || again === '{}');
  }

  /** Nothing closes a single call, so all are complete when the message is. */
  finish(): void {
    for (const { callId, input, lastFragment = '', isCumulative } of this.#calls) {
      if (input === '{}') this.#output.callInput(callId, input);
      const whole = isCumulative && !parseJson(input) ? parseJson(lastFragment) : undefined;
      this.#output.emit({ type: 'tool.ready', callId, input: whole });
    }
    this.#calls = [];
  }

  #continued(fragment: Fields, name: string | undefined, input: string): Call | undefined {
    const id = identifier(fragment.id);
    const index = fragment.index ?? undefined;
    const hasIndex = (call: Call): boolean => index === undefined || call.index === index;
    const call = this.#calls.findLast((other) => hasIndex(other) && (!id || other.id === id));
    if (call) {
      const isRenamed = name && call.name && name !== call.name;
      const startsAfresh =
        name && call.mayBeWhole && input.startsWith('{') && isObject(parseJson(call.input));
      // A call that was streamed in pieces and then comes whole is the same call.
      const isResent = startsAfresh && call.fragments > 1 && this.#repeats(call, input);
      return isRenamed || (startsAfresh && !isResent) ? undefined : call;
    }
    // Only a name opens a call. Some servers give each fragment an id or an index of its own.
    if (name) return undefined;
    if (!id) return this.#calls.findLast((other) => other.index === undefined);
    return this.#calls.findLast((other) => other.id === id) ?? this.#calls.findLast(hasIndex);
  }

  #open(fragment: Fields, name: string | undefined): Call {
    const id = identifier(fragment.id);
    const isFree = id !== undefined && !this.#calls.some((call) => call.callId === id);
    const callId = isFree ? id : this.#output.newCallId();
    const call = { callId, id, index: fragment.index ?? undefined, name, input: '', fragments: 0 };
    this.#calls.push(call);
    this.#output.startCall({ callId, name: name ?? 'tool' });
    return call;
  }
}
