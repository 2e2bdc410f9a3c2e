import { map } from 'rxjs';
import {
  CommandError,
  createId,
  describeError,
  extendEngine,
  parseCommand,
  partsWhere,
  passagesOf,
  type AgentEvent,
  type Answer,
  type Command,
  type Engine,
  type Message,
  type Part,
  type Patch,
  type PatchCommand,
  type RunContext,
  type ToolDiff,
  type ToolPart,
} from '#core';
import {
  createPatch,
  normalizePath,
  parsePatch,
  planPatch,
  Refusal,
  type FileChange,
  type Workspace,
} from '../index.js';
import { findPatches } from './find-patches.js';
import { isApplied, Ledger } from './ledger.js';
import { describeComments, describePatch, describePatches } from './outcomes.js';
import { Referee, type Verb } from './referee.js';

/** Models write LF and no BOM. A rewrite of a whole file must not convert it by accident. */
function inStyleOfFile({ before, after }: FileChange): string | null {
  if (before === null || after === null) return after;
  const isCrlf = before.includes('\r\n') && !/(?<!\r)\n/.test(before);
  const text = isCrlf ? after.replace(/\r?\n/g, '\r\n') : after;
  return before.startsWith('\uFEFF') ? text.replace(/^\uFEFF?/, '\uFEFF') : text;
}

async function patchOf(change: FileChange): Promise<string> {
  const path = normalizePath(change.path);
  const text = await createPatch({ ...change, path, after: inStyleOfFile(change) });
  if (text === '') throw new Error(`${path} already has this content.`);
  return text;
}

const wordsOf = (text: string): string => text.replace(/\s+/g, ' ').trim();

interface Author {
  readonly messageId: string;
  readonly agent: string | undefined;
}

/** Searching all of a live reply at each step would cost more as it grows. That waits until it ends. */
const partsSearchedLive = 30;

/** The latest parts begin with a call, since a text that is cut off would be misread. */
const startOfLatest = (parts: readonly Part[]): number =>
  parts.findLastIndex(
    ({ type }, index) => type === 'tool' && index <= parts.length - partsSearchedLive,
  );

function latestOf(reply: Message): readonly Part[] {
  const parts = partsWhere(reply, (recent) => startOfLatest(recent) >= 0);
  return parts.slice(Math.max(startOfLatest(parts), 0));
}

/** The name of the agent that a call runs, after that of its caller. */
function subAgentOf({ name, input }: ToolPart, parent: string | undefined): string {
  const { agent } = Object(input) as { agent?: unknown };
  return [parent, typeof agent === 'string' ? agent : (parent ?? name)].filter(Boolean).join(' › ');
}

/** The tool call that wants a change, and the run that it belongs to. */
export interface Proposer extends Pick<RunContext, 'ask' | 'signal'> {
  readonly callId: string;
  /** Awaited before a change that is applied without asking, to record that the call acts. */
  readonly begin?: () => Promise<void>;
  /** Adds an event to the run. A sub-agent's call can be reached in no other way. */
  emit?(event: AgentEvent): void;
}

export interface Verdict {
  readonly patch: Patch;
  /** What became of the patch, and the user's comments on it, in words for the model. */
  readonly message: string;
}

/** An engine that also reviews, applies and undoes patches. */
export interface ReviewingEngine extends Engine {
  /**
   * Puts a tool's change, or the text of a patch, up for review, and waits for what becomes of it.
   * Rejects on Stop, and at once if a patch does not fit the files. `agent` names who makes the
   * call, if that is not the session's own agent.
   */
  propose(change: FileChange | string, proposer: Proposer, agent?: string): Promise<Verdict>;
  /** The present state of the session's patches, to add to each request to the model. */
  outcomes(): Promise<string | undefined>;
}

export function withReview(engine: Engine, workspace: Workspace): ReviewingEngine {
  const patches = workspace.write !== undefined;
  const review = new Review(engine, workspace);
  const extended = extendEngine(engine, {
    status: engine.status.pipe(
      map((status) => ({
        ...status,
        capabilities: { ...status.capabilities, patches, patchMarks: patches },
      })),
    ),
    dispatch: (command) => review.dispatch(command),
    close: () => review.close(),
  });
  return Object.assign(extended, {
    propose: (change: FileChange | string, proposer: Proposer, agent?: string) =>
      review.propose(change, proposer, agent),
    outcomes: () => review.outcomes(),
  });
}

/** Decides when each step of the ledger is taken: on a command, for a tool, or as an answer ends. */
class Review {
  readonly #engine: Engine;
  readonly #ledger: Ledger;
  readonly #workspace: Workspace;
  readonly #canWrite: boolean;
  readonly #referee = new Referee();
  /** One call may propose several patches. */
  readonly #diffsOfCall = new WeakMap<Proposer, readonly ToolDiff[]>();
  readonly #searched = new WeakSet<Part>();
  /** The ids of the patches that were found since the session was opened. */
  readonly #found = new Set<string>();
  #lastStep: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  #stepHasText = false;
  readonly #subAgentCalls = new Set<string>();

  constructor(engine: Engine, workspace: Workspace) {
    this.#engine = engine;
    this.#workspace = workspace;
    this.#ledger = new Ledger(engine, workspace);
    this.#canWrite = workspace.write !== undefined;
    this.#inBackground(() => this.#ledger.recover());
    engine.events.subscribe((event) => this.#follow(event));
  }

  close(): void {
    this.#isClosed = true;
    this.#engine.close();
  }

  async outcomes(): Promise<string | undefined> {
    await this.#lastStep;
    return describePatches(this.#ledger.patches);
  }

  async dispatch(unchecked: Command): Promise<void> {
    if (unchecked?.type === 'answer' && this.#waitsForPatch(unchecked.askId)) {
      return this.#answer(parseCommand(unchecked) as typeof unchecked);
    }
    if (!String(unchecked?.type).startsWith('patch.')) return this.#engine.dispatch(unchecked);
    const command = parseCommand(unchecked) as PatchCommand;
    if (command.type !== 'patch.reject') this.#requireWriting();
    await this.#execute(command);
    await this.#engine.recorded();
  }

  async propose(
    change: FileChange | string,
    proposer: Proposer,
    agent = this.#engine.conversation.info.agent,
  ): Promise<Verdict> {
    const { callId, ask, signal, begin } = proposer;
    this.#requireWriting();
    const text = typeof change === 'string' ? await this.#fitting(change) : await patchOf(change);
    if (this.#allowsAll) await begin?.();
    signal.throwIfAborted();

    const { live } = this.#engine.conversation;
    const { id, number } = this.#ledger.add({ text, callId, messageId: live?.id, agent });
    // The call's row draws the patch, with its number, its state and Undo.
    const diffs = [...(this.#diffsOfCall.get(proposer) ?? []), { patch: text }];
    this.#diffsOfCall.set(proposer, diffs);
    const shown = { type: 'tool.update', callId, diffs } as const;
    if (proposer.emit) proposer.emit(shown);
    else this.#engine.publish(shown);
    // The ask marks the call as waiting, and lets any view that knows asks answer for the patch.
    const paths = new Set(parsePatch(text).map(({ path }) => path));
    const title = `Apply patch #${number} to ${[...paths].join(', ')}`;
    const answer: Answer = this.#allowsAll
      ? { approved: true }
      : await ask({ id, kind: 'approval', callId, title, diffs: [{ patch: text }] });
    return this.#inTurn(async () => {
      signal.throwIfAborted();
      await this.#takeAnswer(id, answer);
      signal.throwIfAborted();
      const patch = this.#ledger.get(id);
      const comments = describeComments(patch);
      this.#ledger.markCommentsSent(id);
      const remarks = comments ? `\n\nThe user's comments on it:\n\n${comments}` : '';
      return { patch, message: describePatch(patch) + remarks };
    });
  }

  /** The model hears of a patch that cannot apply without the user having to review it first. */
  async #fitting(patch: string): Promise<string> {
    const plan = await planPatch(patch, (path) => this.#workspace.read(path));
    if (!plan.ok) throw new Refusal(plan.reason, plan.message);
    return patch;
  }

  #waitsForPatch(id: string): boolean {
    const { asks, patches } = this.#engine.conversation;
    return asks.some((ask) => ask.id === id) && patches.some((patch) => patch.id === id);
  }

  get #allowsAll(): boolean {
    return this.#canWrite && this.#engine.conversation.info.allowAllPatches === true;
  }

  #requireWriting(): void {
    if (!this.#canWrite) throw new CommandError('unsupported', 'This host cannot write files.');
  }

  #execute(command: PatchCommand): Promise<void> {
    switch (command.type) {
      case 'patch.allow-all':
        // Revoking must not wait behind the patches that it is meant to hold back.
        this.#engine.publish({
          type: 'session.updated',
          info: { allowAllPatches: command.allowed },
        });
        return this.#inTurn(() => this.#applyAllowed());
      case 'patch.choose':
        return this.#inTurn(async () => this.#ledger.choose(command));
      case 'patch.comment':
        return this.#inTurn(async () => this.#ledger.comment(command));
      case 'patch.undo':
        return this.#decide(command, 'undo', (id) => this.#ledger.undo(id));
      case 'patch.reject':
        return this.#decide(command, 'reject', async (id) => {
          this.#ledger.reject(id);
          await this.#tellAgent(id);
        });
      case 'patch.apply':
        return this.#decide(command, 'apply', (id) =>
          this.#ledger.apply(id, command.exclude).finally(() => this.#tellAgent(id)),
        );
    }
  }

  #decide(
    { patchId, seen }: { patchId: string; seen?: string },
    verb: Verb,
    step: (id: string) => Promise<void>,
  ): Promise<void> {
    const known = seen ?? this.#referee.seenOf(this.#ledger.get(patchId));
    return this.#inTurn(() =>
      this.#referee.judge(this.#ledger.get(patchId), verb, known, async () => {
        await step(patchId);
        await this.#engine.recorded();
      }),
    );
  }

  /** An answer to a tool's ask decides its patch, so it takes its turn as any decision does. */
  #answer(command: Extract<Command, { type: 'answer' }>): Promise<void> {
    const { askId: patchId, answer } = command;
    return this.#decide({ patchId }, answer.approved ? 'apply' : 'reject', async () => {
      await this.#engine.dispatch(command);
      await this.#takeAnswer(patchId, answer);
    });
  }

  async #takeAnswer(id: string, { approved, reason }: Answer): Promise<void> {
    if (this.#ledger.get(id).status !== 'pending') return;
    if (approved) await this.#applyQuietly(id);
    else this.#ledger.reject(id, reason);
  }

  async #applyAllowed(patches = this.#ledger.patches): Promise<void> {
    for (const { id } of patches) {
      if (!this.#allowsAll || this.#ledger.get(id).status !== 'pending') continue;
      await this.#applyQuietly(id);
      await this.#tellAgent(id);
    }
  }

  /** Nobody is waiting to hear of a failure here. It is kept in the patch's state. */
  async #applyQuietly(id: string): Promise<void> {
    await this.#ledger.apply(id).catch((error: unknown) => {
      // With every hunk unticked there was nothing to try.
      if (this.#ledger.get(id).status === 'pending')
        this.#ledger.reject(id, describeError(error).message);
    });
  }

  /**
   * Lets the tool that waits for this patch go on, and its result then holds the comments. If none
   * waits, they are sent as a message of the user's.
   */
  async #tellAgent(id: string): Promise<void> {
    const patch = this.#ledger.get(id);
    if (patch.status === 'pending') return;
    if (this.#waitsForPatch(id)) {
      const approved = isApplied(patch) || patch.status === 'failed';
      return this.#engine.dispatch({ type: 'answer', askId: id, answer: { approved } });
    }
    const comments = describeComments(patch);
    // The review of a patch that failed goes on.
    if (!comments || patch.status === 'failed') return;
    const text = `${describePatch(patch)} My comments on it:\n\n${comments}`;
    await this.#engine.dispatch({ type: 'send', prompt: { id: createId(), text } });
    this.#ledger.markCommentsSent(id);
  }

  #follow(event: AgentEvent): void {
    const { live, messages, info } = this.#engine.conversation;
    if (event.type === 'snapshot' || event.type === 'run.ended') {
      // After Stop or a crash, nothing more is written without being asked.
      const mayApply = event.type === 'run.ended' && event.outcome === 'done';
      this.#subAgentCalls.clear();
      const reply = messages.findLast(({ role }) => role === 'assistant');
      if (reply) this.#search(reply.parts, { messageId: reply.id, agent: info.agent }, mayApply);
    } else if (this.#mayEndText(event) && live) {
      this.#search(latestOf(live), { messageId: live.id, agent: info.agent }, true);
    }
    if (/^(snapshot|run\.(started|ended)|branch\.selected)$/.test(event.type)) {
      if (this.#ledger.patches.some(({ status }) => status === 'pending')) {
        this.#inBackground(async () => this.#dropOrphans());
      }
    }
  }

  /** Whether a text may have become whole with this event: the reply's own, or a sub-agent's. */
  #mayEndText(event: AgentEvent): boolean {
    if ('parentCallId' in event && event.parentCallId) {
      this.#subAgentCalls.add(event.parentCallId);
      return false;
    }
    if (event.type === 'tool.end') return this.#subAgentCalls.delete(event.callId);
    const hadText = this.#stepHasText;
    if (/^(message\.delta|part\.replace)$/.test(event.type)) this.#stepHasText = true;
    if (event.type === 'message.end') this.#stepHasText = false;
    return hadText && /^(message\.end|part\.end|tool\.start)$/.test(event.type);
  }

  #search(parts: readonly Part[], author: Author, mayApply: boolean): void {
    for (const part of parts) {
      if (part.type !== 'tool' || !part.parts || part.state === 'running') continue;
      this.#search(part.parts, { ...author, agent: subAgentOf(part, author.agent) }, mayApply);
    }
    // Data that an application does not draw must not divide a fence.
    for (const pieces of passagesOf(parts.filter(({ type }) => type !== 'custom'))) {
      if (pieces.some(({ streaming }) => streaming)) continue;
      if (pieces.every((piece) => this.#searched.has(piece))) continue;
      for (const piece of pieces) this.#searched.add(piece);
      for (const text of findPatches(pieces.map(({ text }) => text).join(''))) {
        if (this.#isKnown(author.messageId, text)) continue;
        const patch = this.#ledger.add({ text, ...author });
        this.#found.add(patch.id);
        if (mayApply && this.#allowsAll) this.#inBackground(() => this.#applyAllowed([patch]));
      }
    }
  }

  /** A stored patch keeps its number, even if it was read from its fence with other indentation. */
  #isKnown(messageId: string, text: string): boolean {
    return this.#ledger.patches.some(
      (known) =>
        known.messageId === messageId &&
        (this.#found.has(known.id) ? known.text === text : wordsOf(known.text) === wordsOf(text)),
    );
  }

  /** Takes out of the queue what no longer has a waiting tool or a visible answer behind it. */
  #dropOrphans(): void {
    const { live, shelved } = this.#engine.conversation;
    for (const { id, status, callId, messageId } of this.#ledger.patches) {
      if (status !== 'pending') continue;
      if (callId !== undefined && messageId !== live?.id) {
        this.#ledger.reject(id, 'The run ended before it was reviewed.');
      } else if (shelved.some((message) => message.id === messageId)) {
        this.#ledger.reject(id, 'Another version of the answer took its place.');
      }
    }
  }

  /** One step at a time, so that each sees the state and the files that the last one left. */
  #inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    const done = this.#lastStep.then(() => {
      if (this.#isClosed) throw new CommandError('closed', 'The session is closed.');
      return step();
    });
    this.#lastStep = done.catch(() => undefined);
    return done;
  }

  /** These steps fail only when the session is closed or cannot be stored, which shows anyway. */
  #inBackground(step: () => Promise<void>): void {
    this.#inTurn(step).catch(() => undefined);
  }
}
