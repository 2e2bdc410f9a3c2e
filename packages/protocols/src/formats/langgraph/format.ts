// A LangGraph stream, in any of its modes, from a graph in Python or JavaScript or from its server.
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format, Prior } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import {
  isObject,
  object,
  objects,
  parseJson,
  string,
  unlessEmpty,
  type Fields,
} from '../../json.js';
import { pathOf } from '../langchain/agents.js';
import { RunEvents } from '../langchain/events.js';
import { messageOf, messagesOf, passagesOf, textIn } from '../langchain/messages.js';
import {
  isMessage,
  isNodeMetadata,
  isRunEvent,
  itemOf,
  type GraphItem,
} from '../langchain/shapes.js';
import { Transcript } from '../langchain/transcript.js';
import { chunkOf } from './blocks.js';
import { asksFor, interruptsIn } from './interrupts.js';

/** Where a graph or a chain that keeps no messages puts its answer. */
const answerFields = ['answer', 'final_answer', 'output', 'response', 'generation', 'result'];

/** The mode of an item that came with no name. */
function modeOf(data: unknown): string | undefined {
  if (Array.isArray(data))
    return isMessage(data[0]) && !isMessage(data[1]) ? 'messages' : undefined;
  if (!isObject(data)) return undefined;
  if (isRunEvent(data)) return 'events';
  if (isMessage(data)) return 'message';
  if (isNodeMetadata(data)) return 'node';
  if ('messages' in data) return 'values';
  const isUpdate = Object.values(data).every((change) => typeof change === 'object');
  return isUpdate && !data.error ? 'updates' : undefined;
}

/** With `encoding`, LangGraph.js puts a graph's own SSE inside its events, as JSON of the bytes. */
function unencoded(value: unknown): [value: unknown, event?: string] {
  if (!isObject(value) || typeof value[0] !== 'number') return [value];
  const text = new TextDecoder().decode(Uint8Array.from(Object.values(value) as number[]));
  const [, event, data = ''] = /^event: (.*)\ndata: ([^\n]*)/.exec(text) ?? [];
  return [parseJson(data), event];
}

class GraphDecoder implements Decoder {
  readonly #output: Output;
  readonly #transcript: Transcript;
  readonly #events: RunEvents;
  readonly #partsBefore: number;
  /** The subgraph of each message, which `messages/metadata` gives ahead of it. */
  readonly #paths = new Map<unknown, readonly string[] | undefined>();
  readonly #messageIds = new Map<unknown, unknown>();
  readonly #interrupts = new Set<string>();
  #asks: Fields = {};
  #answer: string | undefined;
  #state = '';
  #isGraph = false;
  #hasEnded = false;

  constructor(output: Output, { reply }: Prior) {
    this.#output = output;
    this.#partsBefore = reply?.parts.length ?? 0;
    this.#transcript = new Transcript(output, reply);
    this.#events = new RunEvents(this.#transcript, (value, isOutput) =>
      this.#readRoot(value, isOutput),
    );
  }

  read = (): boolean => false;

  readAny(value: unknown, event?: string): boolean {
    // `streamEvents` closes with a name and no data.
    if (value === '') return true;
    const item = itemOf(value, event);
    return this.#read({ ...item, mode: item.mode ?? modeOf(item.data) });
  }

  done(): void {
    this.end(true);
  }

  /** A graph's stream has no mark for its end, so one that closes cleanly is taken as whole. */
  end(isClean: boolean): void {
    const transcript = this.#transcript;
    const isPaused = this.#interrupts.size > 0;
    if (this.#hasEnded || !isClean || transcript.isCutOff) return;
    if (this.#events.isUnfinished && !isPaused) return;
    this.#hasEnded = true;
    transcript.release();
    transcript.closeDrafts();
    if (!isPaused) {
      this.#events.failThrown();
      transcript.finish();
      if (transcript.isEmpty) this.#output.delta('text', this.#answer);
    }
    this.#output.reach('over');
  }

  #read({ mode, path, data }: GraphItem): boolean {
    const transcript = this.#transcript;
    const fields = object(data);
    switch (mode) {
      case undefined:
        return false;
      case 'message':
        this.#readBareMessage(data);
        break;
      case 'node':
        this.#isGraph = true;
        break;
      case 'messages':
      case 'messages-tuple':
        this.#readToken(data, path);
        break;
      case 'messages/metadata':
        for (const [id, about] of Object.entries(fields)) {
          this.#paths.set(id, pathOf(object(object(about).metadata)));
        }
        break;
      case 'messages/partial':
        for (const message of messagesOf(data)) {
          const at = this.#paths.get(message.id) ?? path;
          transcript.stream(message, { path: at, source: mode }, true);
        }
        break;
      case 'messages/complete':
        transcript.update(messagesOf(data), path);
        break;
      case 'updates':
        // Version 3 names the node in a field.
        this.#readUpdates(
          string(fields.node) ? { [String(fields.node)]: fields.values } : fields,
          path,
        );
        break;
      case 'values':
        this.#readValues(fields, path);
        break;
      case 'custom':
        this.#output.emit({ type: 'custom', name: string(fields.type) ?? 'custom', data });
        break;
      case 'events':
        this.#events.read(fields);
        break;
      case 'metadata':
        this.#note({ runId: string(fields.run_id) });
        break;
      case 'error':
        this.#hasEnded = true;
        this.#output.fail({
          ...errorOf(data),
          code: string(fields.error && fields.message && fields.error) ?? 'provider',
        });
        break;
      case 'lifecycle':
        if (path.length === 0 && fields.event === 'failed')
          return this.#read({ mode: 'error', path, data });
        break;
      case 'end':
        this.#readEnd(fields);
    }
    return true;
  }

  /** What the outermost run of `astream_events` streams or returns. Its tokens have come already. */
  #readRoot(value: unknown, isOutput: boolean): void {
    if (isOutput) this.#noteAnswer(value);
    const item = itemOf(...unencoded(value));
    const mode = item.mode ?? modeOf(item.data);
    if (/^(updates|values|custom|error)$/.test(mode ?? '')) this.#read({ ...item, mode });
  }

  #readToken(data: unknown, path: readonly string[]): void {
    const [first, stated] = [data].flat();
    const metadata = object(stated);
    const { event, run_id: runId } = object(first);
    const chunk = event ? chunkOf(object(first), this.#messageIds) : first;
    if (!chunk) return;
    const message = messageOf(chunk);
    // In version 3 the path ends with the node itself.
    const about = event ? { checkpoint_ns: path.join('|') } : metadata;
    const at = (message.role === 'ai' && pathOf(about)) || path;
    const step = event ? 0 : metadata.langgraph_step;
    this.#transcript.stream(message, { path: at, source: 'messages', runId: string(runId), step });
  }

  #readBareMessage(data: unknown): void {
    const message = messageOf(data);
    // The items of a top-level list come one at a time, so the reply is yet to come.
    if (message.role === 'prompt' && !this.#isGraph && !this.#transcript.isEmpty) {
      this.#transcript.closeDrafts();
      this.#output.emit({ type: 'part.retract', from: this.#partsBefore });
    }
    this.#transcript.stream(message, { path: [], source: 'messages' });
  }

  #readUpdates(updates: Fields, path: readonly string[]): void {
    const { agents } = this.#transcript;
    for (const [node, changes] of Object.entries(updates)) {
      if (node.startsWith('__')) continue;
      // A node that returns several commands has a list of changes.
      for (const change of objects([changes].flat())) {
        this.#transcript.update(messagesOf(change.messages), path);
        if (path.length === 0) this.#noteAnswer(change);
      }
      agents.finish(agents.at(path), node);
    }
    this.#readInterrupts(updates);
  }

  #readValues(values: Fields, path: readonly string[]): void {
    const { messages, __interrupt__, ...state } = values;
    if (messages) this.#transcript.state(messagesOf(messages), path);
    this.#readInterrupts(values);
    if (path.length > 0 || !unlessEmpty(state)) return;
    this.#noteAnswer(state);
    // Through JSON, since a graph in the same process gives live objects.
    const json = JSON.stringify(state);
    if (json !== this.#state) {
      this.#output.emit({ type: 'session.updated', info: { state: JSON.parse(json) } });
    }
    this.#state = json;
  }

  #readInterrupts({ __interrupt__: stated }: Fields): void {
    if (!stated) return;
    this.#transcript.release();
    this.#transcript.closeDrafts();
    for (const interrupt of interruptsIn(stated)) {
      // Each mode, and each graph up from the one that paused, tells of it.
      const key = interrupt.id ?? JSON.stringify([interrupt.value]);
      if (this.#interrupts.has(key)) continue;
      this.#interrupts.add(key);
      const calls = [...this.#transcript.agents.open.values()];
      for (const ask of asksFor(interrupt, calls, this.#interrupts.size)) {
        // The reply keeps these, because a reload keeps only the id of an ask that was answered.
        this.#asks = { ...this.#asks, [ask.id]: ask.native?.langgraph };
        this.#note({ asks: this.#asks });
        this.#output.emit({ type: 'ask.opened', ask });
      }
    }
  }

  #readEnd({ status }: Fields): void {
    const isPaused = this.#interrupts.size > 0;
    if (status === 'interrupted' && !isPaused) this.#output.interrupt();
    else if (status === 'error' || status === 'timeout') {
      this.#output.fail({
        code: 'provider',
        message: `The run ended with the status "${status}".`,
      });
    } else return this.end(true);
    this.#hasEnded = true;
  }

  #noteAnswer(value: unknown): void {
    const fields = object(value);
    const found = [value, ...answerFields.map((name) => fields[name])].map((candidate) =>
      isMessage(candidate) ? textIn(passagesOf(messageOf(candidate).fields)) : string(candidate),
    );
    this.#answer = found.find(Boolean) ?? this.#answer;
  }

  #note(facts: Fields): void {
    this.#output.emit({ type: 'message.update', native: { langgraph: unlessEmpty(facts) ?? {} } });
  }
}

/** LangGraph's `messages`, `messages-tuple`, `updates`, `values`, `custom` and `events` modes. */
export const langgraph = {
  name: 'langgraph',
  createDecoder: (output, prior): Decoder => new GraphDecoder(output, prior),
} as const satisfies Format;
