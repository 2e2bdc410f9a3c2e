// The reducer as an RxJS operator. A host tells the reducer where each run starts and ends. A stream
// that has passed through no host may not, so the operator works that out.
import {
  catchError,
  concat,
  concatWith,
  defer,
  map,
  throwError,
  type Observable,
  type OperatorFunction,
} from 'rxjs';
import { describeError } from '../errors.js';
import {
  emptyConversation,
  hasSeen,
  type Conversation,
  type NewMessage,
} from '../model/conversation.js';
import type { AgentEvent, EventOf } from '../model/events.js';
import { findMessage } from './branches.js';
import { conversationOf, reduceConversation } from './conversation.js';

type Ending = Pick<EventOf<'run.ended'>, 'outcome' | 'error'>;

/** What a reply can begin with. Usage, or the end of a part, may just trail the reply before. */
const opensReply =
  /^(message\.(start|delta)|part\.replace|tool\.start|ask\.opened|source|file|plan|notice|custom)$/;

/** Reduces one stream, and supplies the starts and ends of runs that it leaves out. */
class StreamReducer {
  conversation: Conversation;
  /** The run that is going had no `run.started`, so it may have no `run.ended` either. */
  #isUnannounced = false;
  /** What follows a stop was on its way already, and is no new reply. */
  #wasStopped = false;

  constructor(initial: Conversation) {
    this.conversation = initial;
  }

  add(event: AgentEvent): Conversation {
    if (event.type === 'run.started') this.#prepareForRun(event);
    else if (event.type === 'message.added') this.endUnannounced({ outcome: 'done' });
    else if (event.type === 'snapshot') this.#isUnannounced = false;
    else if (this.#beginsRun(event)) {
      this.#prepareForRun(event);
      this.#apply({ type: 'run.started', runId: event.runId, time: event.time });
      this.#isUnannounced = true;
    }
    const { run } = this.conversation;
    this.#apply(event);
    if (event.type === 'message.added') this.#wasStopped = false;
    if (run && !this.conversation.run) {
      this.#isUnannounced = false;
      this.#wasStopped = event.type === 'run.ended' && event.outcome === 'interrupted';
    }
    return this.conversation;
  }

  /** Returns whether there was such a run to end. */
  endUnannounced(end: Ending): boolean {
    if (!this.#isUnannounced) return false;
    this.#isUnannounced = false;
    this.#apply({ type: 'run.ended', ...end });
    return true;
  }

  #apply(event: AgentEvent): void {
    this.conversation = reduceConversation(this.conversation, event);
  }

  #beginsRun(event: AgentEvent): boolean {
    const { run } = this.conversation;
    const { runId } = event;
    if (run && (runId === undefined || runId === run.id || !this.#isUnannounced)) return false;
    if (!opensReply.test(event.type) || (event.type === 'custom' && event.transient)) return false;
    if (this.#isSeen(event)) return false;
    return runId === undefined ? !this.#wasStopped : !findMessage(this.conversation, runId);
  }

  #prepareForRun(first: AgentEvent): void {
    const isNew = first.runId !== undefined && !findMessage(this.conversation, first.runId);
    // A backend may number each run from the start, which must not make it look like a repeat.
    if (isNew && !this.conversation.hasOlder && this.#isSeen(first)) {
      this.conversation = { ...this.conversation, cursor: null };
    }
    this.endUnannounced({ outcome: 'done' });
  }

  #isSeen({ epoch, seq }: AgentEvent): boolean {
    if (epoch === undefined || seq === undefined) return false;
    return hasSeen(this.conversation.cursor, { epoch, seq });
  }
}

/**
 * Turns events into the conversation after each one, going on from a conversation or from saved
 * messages. Each run adds a reply. One with no `run.started` begins with its first output, and if
 * it has no `run.ended` either, it ends with the stream or at the next message.
 */
export function toConversation(
  initial: Conversation | readonly NewMessage[] = emptyConversation,
): OperatorFunction<AgentEvent, Conversation> {
  return (events) =>
    defer(() => {
      const reducer = new StreamReducer('messages' in initial ? initial : conversationOf(initial));
      const ending = (end: Ending): Observable<Conversation> =>
        defer(() => (reducer.endUnannounced(end) ? [reducer.conversation] : []));
      return events.pipe(
        map((event) => reducer.add(event)),
        catchError((thrown: unknown) =>
          concat(
            ending({ outcome: 'failed', error: describeError(thrown) }),
            throwError(() => thrown),
          ),
        ),
        concatWith(ending({ outcome: 'done' })),
      );
    });
}
