// Puts a graph's messages in the reply. Each mode repeats what the others said, and a state holds
// the whole thread, so the work here is to tell what is new.
import type { Message, Part } from '#core';
import type { Output } from '../../decode/output.js';
import { object, objects, string, type Fields } from '../../json.js';
import { Agents, type Agent } from './agents.js';
import { Draft } from './draft.js';
import {
  callsOf,
  earlyEndOf,
  passagesOf,
  textIn,
  tokensOf,
  type ChainMessage,
} from './messages.js';

/** Where a chunk came from. */
export interface Origin {
  readonly path: readonly string[];
  /** The mode that sent it. */
  readonly source: string;
  /** Names the model call, where the stream does so apart from the message's id. */
  readonly runId?: string;
  readonly step?: unknown;
}

const isPrompt = ({ role }: ChainMessage): boolean => role === 'prompt';

const saysSomething = (fields: Fields): boolean =>
  passagesOf(fields).length > 0 ||
  [fields.content, fields.tool_call_chunks, fields.tool_calls].some(
    (list) => objects(list).length > 0,
  );

const fingerprintOf = (text: string, callIds: readonly unknown[]): string =>
  JSON.stringify([text, callIds]);

export class Transcript {
  readonly agents: Agents;
  /** By message id and by run id. */
  readonly #drafts = new Map<string, Draft>();
  /** Drafts that have not come whole, and so may yet come under another id. */
  readonly #unconfirmed = new Set<Draft>();
  readonly #open = new Set<Draft>();
  /** Whole messages by what they say, for those that come with no id or gain one later. */
  readonly #fingerprints = new Map<string, { hasId: boolean }>();
  /** Ids of messages from before this stream. */
  readonly #history = new Set<unknown>();
  /** How many messages the last state of each agent held. */
  readonly #lengths = new Map<Agent, number>();
  /** The end of the first state. It is history if the graph goes on, and else the whole reply. */
  #held: readonly ChainMessage[] = [];
  readonly #counted: Fields;
  #last: Draft | undefined;
  #count = 0;

  /** `reply` is what earlier responses of the run said. */
  constructor(output: Output, reply: Message | null | undefined) {
    const shown = reply?.parts ?? [];
    this.#counted = object(reply?.native?.langchain);
    this.agents = new Agents(output, shown);
    this.#recall(shown);
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  get isCutOff(): boolean {
    return [...this.#open].some((draft) => draft.isCutOff);
  }

  /** Takes a piece of a message, or with `isTotal` all of it so far. */
  stream(message: ChainMessage, origin: Origin, isTotal = false): void {
    const { role, id, fields } = message;
    if (role !== 'ai') return this.whole(message, origin.path);
    if (this.#history.has(id)) return;
    const draft = this.#draftFor(message, origin);
    if (!draft) return;
    if (draft.isWhole || (draft.source ??= origin.source) !== origin.source) return;
    if (isTotal) draft.catchUp(fields, false);
    else draft.append(fields);
  }

  /** Takes a finished message. */
  whole(message: ChainMessage, path: readonly string[], runId?: string): void {
    const { role, id, fields } = message;
    if (role === 'tool') return this.#readResult(message, path);
    if (role !== 'ai' || this.#history.has(id)) return;
    let draft = this.#drafts.get(runId ?? '') ?? this.#drafts.get(id ?? '');
    if (draft?.isWhole) return;
    const callIds = callsOf(fields).map((call) => call.id);
    const fingerprint = fingerprintOf(textIn(passagesOf(fields)), callIds);
    draft ??= [...this.#unconfirmed].find(
      ({ said, callIds }) => fingerprintOf(said.text, callIds) === fingerprint,
    );
    const twin = this.#fingerprints.get(fingerprint);
    const isRepeat = !draft && !runId && twin && !(id && twin.hasId);
    this.#fingerprints.set(fingerprint, { hasId: Boolean(id ?? twin?.hasId) });
    if (isRepeat) return void (id && this.#history.add(id));
    draft ??= this.#begin(message, path);
    for (const key of [id, runId]) if (key) this.#drafts.set(key, draft);
    draft.catchUp(fields, true);
    this.#unconfirmed.delete(draft);
    this.#open.delete(draft);
  }

  /** Takes the messages that a node returned. A subgraph returns the whole thread. */
  update(messages: readonly ChainMessage[], path: readonly string[]): void {
    const [first] = messages;
    const end = first && isPrompt(first) ? undefined : -1;
    const start = messages.slice(0, end).findLastIndex(isPrompt) + 1;
    this.#readFrom(start, messages, path);
  }

  /** Takes all the messages of an agent's state. */
  state(messages: readonly ChainMessage[], path: readonly string[]): void {
    const afterPrompt = messages.findLastIndex(isPrompt) + 1;
    const prompt = textIn(passagesOf(messages[afterPrompt - 1]?.fields ?? {}));
    const agent = this.agents.at(path, prompt);
    const before = this.#lengths.get(agent);
    this.#lengths.set(agent, messages.length);
    if (before === undefined && (agent.parent || this.isEmpty)) {
      // A graph opens by sending the state that it starts from.
      const start = agent.parent ? messages.length : afterPrompt;
      for (const message of messages.slice(0, start)) this.#forget(message);
      if (!agent.parent) this.#held = messages.slice(start);
      return;
    }
    this.agents.finish(agent);
    this.#readFrom(Math.min(afterPrompt, before ?? Infinity), messages, path);
  }

  /** Shows the first state's last messages, if nothing has come after them. */
  release(): void {
    const held = this.#held;
    this.#held = [];
    for (const message of held) this.whole(message, []);
  }

  closeDrafts(isDue: (draft: Draft) => boolean = () => true): void {
    for (const draft of this.#open) {
      if (!isDue(draft)) continue;
      draft.close();
      this.#open.delete(draft);
    }
  }

  /** Ends a run that finished. If a subgraph had the last word, that is the answer. */
  finish(): void {
    const { root } = this.agents;
    const { agent = root, said, textParts = [], callIds = [] } = this.#last ?? {};
    const isAnswer = agent !== root && callIds.length === 0 && this.agents.isInOpenNodes(agent);
    if (isAnswer) agent.output.emit({ type: 'part.retract', ids: textParts });
    this.agents.closeRowsOf(root);
    if (isAnswer) root.output.delta('text', said?.text);
  }

  #draftFor(message: ChainMessage, { runId, path, step }: Origin): Draft | undefined {
    const { id, fields } = message;
    const last = this.#last && this.#open.has(this.#last) ? this.#last : undefined;
    let draft = this.#drafts.get(runId ?? '') ?? this.#drafts.get(id ?? '');
    if (!draft && !id && !runId) draft = last;
    if (!draft && !saysSomething(fields)) {
      const { inputTokens, outputTokens = 0 } = tokensOf(fields);
      // A last chunk with the usage may have an id of its own. A first one counts the input.
      if (outputTokens > 1 && last) return last;
      if (!inputTokens && !earlyEndOf(fields)) return undefined;
    }
    draft ??= this.#begin(message, path, step);
    for (const key of [id, runId]) if (key) this.#drafts.set(key, draft);
    return draft;
  }

  #readFrom(start: number, messages: readonly ChainMessage[], path: readonly string[]): void {
    if (messages.length > start) this.#dropHeld();
    messages.forEach((message, index) =>
      index < start ? this.#forget(message) : this.whole(message, path),
    );
  }

  #begin({ id }: ChainMessage, path: readonly string[], step?: unknown): Draft {
    this.#dropHeld();
    const agent = this.agents.at(path);
    // Only the nodes of one step run side by side.
    this.closeDrafts((open) => open.agent === agent && (step === undefined || open.step !== step));
    this.agents.closeRowsOf(agent);
    const key = `${id ?? 'message'}/${this.#count++}`;
    const draft = new Draft(this.agents, agent, key, id, object(this.#counted[id ?? '']));
    draft.step = step;
    this.#unconfirmed.add(draft);
    this.#open.add(draft);
    return (this.#last = draft);
  }

  #readResult({ id, fields }: ChainMessage, path: readonly string[]): void {
    const callId = string(fields.tool_call_id);
    if (!callId || this.#history.has(id)) return;
    const isSeen = this.agents.knows(callId);
    if (isSeen && !this.agents.open.has(callId)) return;
    this.#dropHeld();
    const agent = this.agents.open.get(callId)?.agent ?? this.agents.at(path);
    this.closeDrafts((draft) => draft.agent === agent || draft.agent.callId === callId);
    this.agents.endCall(callId, fields.content, fields.status === 'error', fields.name, agent);
  }

  #dropHeld(): void {
    for (const message of this.#held) this.#forget(message);
    this.#held = [];
  }

  #forget({ id, role, fields }: ChainMessage): void {
    if (id && (this.#history.has(id) || this.#drafts.has(id))) return;
    if (id) this.#history.add(id);
    if (role === 'ai') for (const call of callsOf(fields)) this.agents.remember(call);
  }

  #recall(parts: readonly Part[]): void {
    for (const part of parts) {
      const id = part.native?.langchain?.id;
      if (id) this.#history.add(id);
      if (part.type === 'tool') this.#recall(part.parts ?? []);
    }
  }
}
