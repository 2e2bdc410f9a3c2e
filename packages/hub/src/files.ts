// Keeps large values out of a hub's engines and logs. They go to the store ahead of the events that
// refer to them, and come back for each run, whose runner therefore never meets a reference.
import { from, switchMap } from 'rxjs';
import {
  CommandError,
  isDelta,
  parseReference,
  partsWhere,
  type AgentEvent,
  type Command,
  type Conversation,
  type EventOf,
  type JournalFiles,
  type LiveRunner,
  type Message,
  type Part,
  type Prompt,
  type ToolPart,
} from '#core';
import type { Store, StoredFile } from './store.js';
import {
  readValues,
  referToResult,
  referencesIn,
  withReferences,
  withValues,
  type Keep,
  type ReadBytes,
  type Values,
} from './stored-values.js';

/** One call of `writeFiles` carries about this much at most. */
const batchBytes = 16 * 1024 * 1024;

/** The files of all of a hub's sessions: those in its store, and those on their way there. */
export class Files {
  readonly #store: Store;
  readonly #unwritten = new Map<string, StoredFile>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** What a session's engine needs. With a store that has no place for files, they stay in the log. */
  forSession(id: string): SessionFiles | undefined {
    return this.#store.writeFiles && this.#store.readFile && new SessionFiles(this, id);
  }

  add(file: StoredFile): void {
    this.#unwritten.set(`${file.sessionId} ${file.hash}`, file);
  }

  async read(sessionId: string, hash: string): Promise<Uint8Array | undefined> {
    const waiting = this.#unwritten.get(`${sessionId} ${hash}`);
    return waiting?.bytes ?? this.#store.readFile?.(sessionId, hash);
  }

  /** Stores all that were added before the call. Those that fail are kept for the next one. */
  async save(): Promise<void> {
    const waiting = [...this.#unwritten];
    while (waiting.length > 0) {
      let size = 0;
      const end = waiting.findIndex(([, { bytes }]) => (size += bytes.length) > batchBytes);
      const batch = waiting.splice(0, end + 1 || waiting.length);
      await this.#store.writeFiles?.(batch.map(([, file]) => file));
      for (const [key] of batch) this.#unwritten.delete(key);
    }
  }

  forget(id: string): void {
    for (const [key, { sessionId }] of this.#unwritten)
      if (sessionId === id) this.#unwritten.delete(key);
  }
}

/** The latest call with this id, at any depth, as the reducer finds it. */
function findCall(parts: readonly Part[] = [], callId: string): ToolPart | undefined {
  const own = parts.findLast((part) => part.type === 'tool' && part.callId === callId);
  if (own) return own as ToolPart;
  for (const part of parts.toReversed()) {
    const inner = part.type === 'tool' && part.parts && findCall(part.parts, callId);
    if (inner) return inner;
  }
  return undefined;
}

/** One session's side of it, which its engine calls. */
export class SessionFiles implements JournalFiles {
  /** Whether the engine has taken this up. One that has not must never be given a reference. */
  isInUse = false;
  readonly #files: Files;
  readonly #id: string;
  /** What the current run may ask for without waiting: its own reply, and the queued prompts. */
  #atHand: Values = new Map();
  #queue: readonly Prompt[] = [];

  constructor(files: Files, id: string) {
    this.#files = files;
    this.#id = id;
  }

  refer(event: AgentEvent, conversation: Conversation): AgentEvent {
    if (isDelta(event)) return event;
    this.#queue = conversation.queue;
    if (event.type === 'run.ended') this.#atHand = new Map();
    if (event.type === 'tool.end' || event.type === 'tool.update') {
      const callIn = (parts: readonly Part[]): ToolPart | undefined =>
        findCall(parts, event.callId);
      const parts = partsWhere(conversation.live ?? {}, (recent) => !!callIn(recent));
      return this.#referToResult(event, callIn(parts));
    }
    if (event.type !== 'snapshot') return withReferences(event, this.#storeAndHold);
    return { ...event, conversation: this.moveOutOf(event.conversation) };
  }

  /** The conversation with references in the place of any large values that it still holds. */
  moveOutOf(conversation: Conversation): Conversation {
    withReferences([conversation.live, conversation.queue], this.#storeAndHold);
    return withReferences(conversation, this.#store);
  }

  serve(runner: LiveRunner, reads?: (messages: readonly Message[]) => readonly Part[]): LiveRunner {
    this.isInUse = true;
    return (request, context) => {
      const values = this.#atHand;
      const whole = <Value>(value: Value): Value => withValues(value, values);
      const run = (): ReturnType<LiveRunner> => {
        const { messages, replaces } = request;
        // By its descriptors, because what the page provides is read anew through getters.
        const copy = Object.defineProperties({}, Object.getOwnPropertyDescriptors(request));
        return runner(
          Object.assign(
            copy as typeof request,
            whole({ messages }),
            replaces && { replaces: whole(replaces) },
          ),
          {
            ...context,
            reply: () => whole(context.reply()),
            takeSteering: () => whole(context.takeSteering()),
          },
        );
      };
      const history = reads?.(request.messages) ?? [request.messages, request.replaces];
      const needed = referencesIn([history, context.reply(), this.#queue]);
      if (needed.every((reference) => values.has(reference))) return run();
      return from(readValues(needed, this.#read, values)).pipe(switchMap(run));
    };
  }

  /** A command may refer only to what its session holds, as the edit of a message does. */
  check(command: Command, conversation: Conversation): void {
    const given = referencesIn(command);
    const held = new Set(given.length > 0 ? referencesIn(conversation) : []);
    if (given.some((reference) => !held.has(reference)))
      throw new CommandError(
        'not-found',
        'A file of this message is not in this session. Attach it again.',
      );
    // The run may take it to steer. If this fails, the prompt's own run reads them again.
    if (conversation.run) readValues(given, this.#read, this.#atHand).catch(() => undefined);
  }

  /** A call's result is stored when it ends, whichever events brought it. */
  #referToResult(
    event: EventOf<'tool.end' | 'tool.update'>,
    call: ToolPart | undefined,
  ): AgentEvent {
    if (!call || (event.type === 'tool.update' && !call.stored)) return event;
    const { output: outdated, ...others } = call.stored ?? {};
    const before: Pick<ToolPart, 'output' | 'stored'> =
      event.output === undefined
        ? { output: call.output, stored: call.stored }
        : { output: event.output, stored: others };
    const given = {
      ...before,
      liveOutput: event.type === 'tool.end' ? call.liveOutput : undefined,
    };
    const { output, liveOutput, stored } = referToResult(given, this.#storeAndHold);
    if (!call.stored && !stored?.output && !stored?.liveOutput) return event;
    return {
      ...event,
      ...(output !== call.output && { output }),
      ...(liveOutput !== given.liveOutput && { liveOutput }),
      stored,
    };
  }

  readonly #read: ReadBytes = (hash) => this.#files.read(this.#id, hash);

  readonly #store: Keep = (reference, bytes) => {
    const hash = parseReference(reference)?.hash ?? '';
    this.#files.add({ sessionId: this.#id, hash, bytes });
  };

  readonly #storeAndHold: Keep = (reference, bytes, value) => {
    this.#store(reference, bytes, value);
    this.#atHand.set(reference, value);
  };
}
