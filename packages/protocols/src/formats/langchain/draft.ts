// One message of a model, which may arrive as chunks, as ever longer copies, whole, or all three.
import type { FinishReason, TextKind } from '#core';
import { number, object, objects, parseJson, string, type Fields } from '../../json.js';
import type { Agent, Agents, Call } from './agents.js';
import * as read from './messages.js';

interface StreamedCall {
  readonly call: Call;
  text: string;
}

/** Writes each thing in a message once, however often it comes. */
export class Draft {
  readonly agent: Agent;
  readonly said = { text: '', thinking: '' };
  /** The ids of its text parts. */
  readonly textParts: string[] = [];
  readonly callIds: string[] = [];
  /** The mode that streams it. Others that were asked for too send the same chunks. */
  source: string | undefined;
  /** The step of the graph that it belongs to. */
  step: unknown;
  /** It has come whole. */
  isWhole = false;
  readonly #agents: Agents;
  readonly #key: string;
  readonly #id: string | undefined;
  /** The tokens that the reply's total holds already. */
  readonly #counted: Fields;
  readonly #tokens: Record<string, number> = {};
  readonly #files = new Set<string>();
  /** Calls whose input is still coming, by their index. */
  readonly #streaming = new Map<unknown, StreamedCall>();
  #part: { kind: TextKind; partId: string } | undefined;
  #partCount = 0;
  #model: string | undefined;
  #earlyEnd: FinishReason | undefined;
  #isOpen = true;

  constructor(agents: Agents, agent: Agent, key: string, id: string | undefined, counted: Fields) {
    this.#id = id;
    this.#counted = counted;
    this.#agents = agents;
    this.agent = agent;
    this.#key = key;
    agent.output.emit({ type: 'message.start', native: id ? { langchain: { id } } : undefined });
  }

  /** The stream stopped inside a call's input, and the model did not say why. */
  get isCutOff(): boolean {
    const isHalf = ({ text }: StreamedCall): boolean => text !== '' && !parseJson(text);
    return !this.#earlyEnd && [...this.#streaming.values()].some(isHalf);
  }

  /** Takes a chunk, which holds only what is new. */
  append(fields: Fields): void {
    for (const [kind, text] of read.passagesOf(fields)) this.#write(kind, text);
    const chunks = objects(fields.tool_call_chunks);
    for (const chunk of chunks) this.#appendCall(chunk);
    // Beside chunks, `tool_calls` is only a guess made from this one fragment.
    if (chunks.length === 0) this.#addCalls(fields);
    this.#readFacts(fields, false);
    if (fields.chunk_position === 'last') this.close();
  }

  /** Takes all of the message so far, or with `isWhole` all of it. */
  catchUp(fields: Fields, isWhole: boolean): void {
    const reached = { text: 0, thinking: 0 };
    for (const [kind, text] of read.passagesOf(fields)) {
      this.#write(kind, text.slice(Math.max(0, this.said[kind].length - reached[kind])));
      reached[kind] += text.length;
    }
    if (isWhole) this.#addCalls(fields);
    else this.#catchUpCalls(fields);
    this.#readFacts(fields, true);
    this.isWhole ||= isWhole;
    if (isWhole) this.close();
  }

  close(): void {
    const { output } = this.agent;
    this.#endPart();
    for (const { call, text } of this.#streaming.values()) {
      call.input ??= parseJson(text || '{}');
      output.emit({ type: 'tool.ready', callId: call.callId, input: call.input });
    }
    this.#streaming.clear();
    if (!this.#isOpen) return;
    this.#isOpen = false;
    const finishReason = this.#earlyEnd ?? (this.callIds.length > 0 ? 'tool-calls' : 'stop');
    output.emit({ type: 'message.end', finishReason });
  }

  #write(kind: TextKind, text: string): void {
    if (!text) return;
    if (this.#part?.kind !== kind) {
      this.#endPart();
      // Parts are named because parallel nodes interleave their chunks.
      this.#part = { kind, partId: `${this.#key}/${this.#partCount++}` };
      if (kind === 'text') this.textParts.push(this.#part.partId);
    }
    this.said[kind] += text;
    this.agent.output.delta(kind, text, this.#part.partId);
  }

  #endPart(): void {
    if (this.#part) this.agent.output.emit({ type: 'part.end', partId: this.#part.partId });
    this.#part = undefined;
  }

  #newCallId(id: unknown): string {
    const callId = string(id) ?? `${this.#key}/call${this.callIds.length}`;
    this.#endPart();
    this.callIds.push(callId);
    return callId;
  }

  #appendCall({ index, id, name, args }: Fields): void {
    const key = number(index) ?? string(id) ?? [...this.#streaming.keys()].at(-1);
    let streamed = this.#streaming.get(key);
    // Some providers give every call the same index.
    if (streamed && string(id) && string(name) && id !== streamed.call.callId) {
      this.#streaming.set(streamed.call.callId, streamed);
      streamed = undefined;
    }
    if (!streamed) {
      // The input of a tool that the provider runs comes with no call to put it in.
      if (!string(name)) return;
      streamed = { call: this.#agents.startCall(this.agent, this.#newCallId(id), name), text: '' };
      this.#streaming.set(key, streamed);
    }
    streamed.text += string(args) ?? '';
    this.agent.output.callInput(streamed.call.callId, args);
  }

  #catchUpCalls(fields: Fields): void {
    const chunks = objects(fields.tool_call_chunks);
    (chunks.length > 0 ? chunks : read.callsOf(fields)).forEach(({ id, name, args }, index) => {
      const { length = 0 } = this.#streaming.get(index)?.text ?? {};
      this.#appendCall({ index, id, name, args: string(args)?.slice(length) });
      // Python's server sends only its best reading of the input so far.
      const streamed = this.#streaming.get(index);
      if (streamed && typeof args === 'object') streamed.call.input = args;
    });
  }

  #addCalls(fields: Fields): void {
    read.callsOf(fields).forEach((call, index) => {
      const id = string(call.id) ?? this.callIds[index];
      if (id === undefined || !this.callIds.includes(id)) {
        if (string(call.name)) this.#agents.wholeCall(this.agent, this.#newCallId(id), call);
        return;
      }
      const started = this.#agents.open.get(id);
      if (started && typeof call.args === 'object') started.input = call.args;
    });
  }

  #readFacts(fields: Fields, isTotal: boolean): void {
    const { output } = this.agent;
    const { model_name: name, model = name } = object(fields.response_metadata);
    this.#earlyEnd ??= read.earlyEndOf(fields);
    if (!this.#model && (this.#model = string(model))) {
      output.emit({ type: 'message.update', model: this.#model });
    }
    for (const source of read.sourcesOf(fields)) output.source(source);
    for (const file of read.filesOf(fields)) {
      if (!this.#files.has(file.url)) output.file(file);
      this.#files.add(file.url);
    }
    if (fields.usage_metadata) this.#count(fields, isTotal);
  }

  /** The reply keeps what was counted, because a stream that is rejoined tells it all again. */
  #count(fields: Fields, isTotal: boolean): void {
    const added: Record<string, number> = {};
    for (const [field, count = 0] of Object.entries(read.tokensOf(fields))) {
      const before = this.#tokens[field] ?? 0;
      const total = (this.#tokens[field] = isTotal ? Math.max(before, count) : before + count);
      const more = total - Math.max(before, number(this.#counted[field]) ?? 0);
      if (more > 0) added[field] = more;
    }
    this.agent.output.usage(added);
    if (!this.#id || Object.keys(added).length === 0) return;
    const native = { langchain: { [this.#id]: { ...this.#tokens } } };
    this.#agents.root.output.emit({ type: 'message.update', native });
  }
}
