import { map } from 'rxjs';
import {
  CommandError,
  extendEngine,
  parseCommand,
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
import { describePatch, describePatches } from './outcomes.js';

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

/** The tool call that wants a change, and the run that it belongs to. */
export interface Proposer extends Pick<RunContext, 'ask' | 'signal'> {
  readonly callId: string;
  /** Awaited before a change that is applied without asking, to record that the call acts. */
  readonly begin?: () => Promise<void>;
}

export interface Verdict {
  readonly patch: Patch;
  /** What became of the patch, in words for the model. */
  readonly message: string;
}

/** An engine that also reviews, applies and undoes patches. */
export interface ReviewingEngine extends Engine {
  /**
   * Puts a tool's change, or the text of a patch, up for review, and waits for what becomes of it.
   * Rejects on Stop, and at once if a patch does not fit the files.
   */
  propose(change: FileChange | string, proposer: Proposer): Promise<Verdict>;
  /** The present state of the session's patches, to add to each request to the model. */
  outcomes(): Promise<string | undefined>;
}

export function withReview(engine: Engine, workspace: Workspace): ReviewingEngine {
  const patches = workspace.write !== undefined;
  const review = new Review(engine, workspace);
  const extended = extendEngine(engine, {
    status: engine.status.pipe(
      map((status) => ({ ...status, capabilities: { ...status.capabilities, patches } })),
    ),
    dispatch: (command) => review.dispatch(command),
    close: () => review.close(),
  });
  return Object.assign(extended, {
    propose: (change: FileChange | string, proposer: Proposer) => review.propose(change, proposer),
    outcomes: () => review.outcomes(),
  });
}

/** Decides when each step of the ledger is taken: on a command, for a tool, or as an answer ends. */
class Review {
  readonly #engine: Engine;
  readonly #ledger: Ledger;
  readonly #workspace: Workspace;
  readonly #canWrite: boolean;
  readonly #searched = new WeakSet<Part>();
  /** The ids of the patches that were found since the session was opened. */
  readonly #found = new Set<string>();
  #lastStep: Promise<unknown> = Promise.resolve();
  #isClosed = false;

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
    if (!String(unchecked?.type).startsWith('patch.')) return this.#engine.dispatch(unchecked);
    const command = parseCommand(unchecked) as PatchCommand;
    if (command.type !== 'patch.reject') this.#requireWriting();
    if (command.type === 'patch.allow-all') {
      // Revoking must not wait behind the patches that it is meant to hold back.
      this.#engine.publish({ type: 'session.updated', info: { allowAllPatches: command.allowed } });
    }
    await this.#inTurn(() => this.#execute(command));
    await this.#engine.recorded();
  }

  async propose(
    change: FileChange | string,
    { callId, ask, signal, begin }: Proposer,
  ): Promise<Verdict> {
    this.#requireWriting();
    const text = typeof change === 'string' ? await this.#fitting(change) : await patchOf(change);
    if (this.#allowsAll) await begin?.();
    signal.throwIfAborted();

    const { id, number } = this.#ledger.add({
      text,
      callId,
      messageId: this.#engine.conversation.live?.id,
    });
    // The ask marks the call as waiting, and lets any view that knows asks answer for the patch.
    const paths = new Set(parsePatch(text).map(({ path }) => path));
    const title = `Apply patch #${number} to ${[...paths].join(', ')}`;
    const answer: Answer = this.#allowsAll
      ? { approved: true }
      : await ask({ id, kind: 'approval', callId, title, diffs: [{ patch: text }] });
    await this.#inTurn(async () => {
      if (signal.aborted || this.#ledger.get(id).status !== 'pending') return;
      if (answer.approved) await this.#applyQuietly(id);
      else this.#ledger.reject(id, answer.reason);
    });
    signal.throwIfAborted();
    const patch = this.#ledger.get(id);
    return { patch, message: describePatch(patch) };
  }

  /** The model hears of a patch that cannot apply without the user having to review it first. */
  async #fitting(patch: string): Promise<string> {
    const plan = await planPatch(patch, (path) => this.#workspace.read(path));
    if (!plan.ok) throw new Refusal(plan.reason, plan.message);
    return patch;
  }

  get #allowsAll(): boolean {
    return this.#canWrite && this.#engine.conversation.info.allowAllPatches === true;
  }

  #requireWriting(): void {
    if (!this.#canWrite) throw new CommandError('unsupported', 'This host cannot write files.');
  }

  async #execute(command: PatchCommand): Promise<void> {
    if (command.type === 'patch.allow-all') return this.#applyAllowed();
    const { patchId } = command;
    try {
      if (command.type === 'patch.apply') await this.#ledger.apply(patchId, command.exclude);
      else if (command.type === 'patch.undo') await this.#ledger.undo(patchId);
      else this.#ledger.reject(patchId);
    } finally {
      await this.#releaseTool(patchId);
    }
  }

  async #applyAllowed(patches = this.#ledger.patches): Promise<void> {
    for (const { id } of patches) {
      if (!this.#allowsAll || this.#ledger.get(id).status !== 'pending') continue;
      await this.#applyQuietly(id);
      await this.#releaseTool(id);
    }
  }

  /** Nobody is waiting to hear of a failure here. It is kept in the patch's state. */
  #applyQuietly(id: string): Promise<void> {
    return this.#ledger.apply(id).catch(() => undefined);
  }

  /** Lets the tool that waits for this patch go on, once there is an outcome to tell it. */
  async #releaseTool(askId: string): Promise<void> {
    if (!this.#engine.conversation.asks.some(({ id }) => id === askId)) return;
    const patch = this.#ledger.get(askId);
    if (patch.status === 'pending') return;
    const approved = isApplied(patch) || patch.status === 'failed';
    await this.#engine.dispatch({ type: 'answer', askId, answer: { approved } });
  }

  #follow(event: AgentEvent): void {
    const { live, messages } = this.#engine.conversation;
    if (event.type === 'snapshot' || event.type === 'run.ended') {
      // After Stop or a crash, nothing more is written without being asked.
      const mayApply = event.type === 'run.ended' && event.outcome === 'done';
      const reply = messages.findLast(({ role }) => role === 'assistant');
      if (reply) this.#search(reply, mayApply);
    } else if (live && /^(message\.end|part\.end|tool\.start)$/.test(event.type)) {
      this.#search(live, true);
    }
    if (/^(snapshot|run\.(started|ended)|branch\.selected)$/.test(event.type)) {
      if (this.#ledger.patches.some(({ status }) => status === 'pending')) {
        this.#inBackground(async () => this.#dropOrphans());
      }
    }
  }

  #search({ id: messageId, parts }: Message, mayApply: boolean): void {
    // Data that an application does not draw must not divide a fence.
    for (const pieces of passagesOf(parts.filter(({ type }) => type !== 'custom'))) {
      if (pieces.some(({ streaming }) => streaming)) continue;
      if (pieces.every((piece) => this.#searched.has(piece))) continue;
      for (const piece of pieces) this.#searched.add(piece);
      for (const text of findPatches(pieces.map(({ text }) => text).join(''))) {
        if (this.#isKnown(messageId, text)) continue;
        const patch = this.#ledger.add({ text, messageId });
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
  #inTurn(step: () => Promise<void>): Promise<void> {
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
