// What an application stores for each session, and how that becomes a conversation and back.
import {
  CommandError,
  conversationOf,
  isAgentEvent,
  type Ask,
  type Conversation,
  type NewMessage,
  type Prompt,
  type Run,
  type SessionInfo,
  type SessionQuery,
  type SessionSummary,
} from '#core';
import { activityOf } from '../summary.js';

/** One session as plain JSON. Store it whole; only `title` and `updatedAt` need columns of their own. */
export interface SavedSession {
  /** Of this format. A newer one than the page knows is refused, and left untouched. */
  readonly version: number;
  readonly title?: string;
  /** Every message of every branch. The last is the end of the branch that is shown. */
  readonly messages: readonly NewMessage[];
  readonly createdAt?: number;
  readonly updatedAt?: number;
  readonly activity?: SessionSummary['activity'];
  /** A run that had not ended. Its reply is the last of `messages`. */
  readonly run?: Run & { readonly asks: readonly Ask[] };
  readonly queue?: readonly Prompt[];
  readonly queuePaused?: boolean;
  readonly info?: SessionInfo;
}

/** One line of an archive's list. With `activity`, a session that waits is marked before it is opened. */
export interface ArchiveEntry extends Pick<SavedSession, 'title' | 'createdAt' | 'activity'> {
  readonly id: string;
  /** Milliseconds since 1970. */
  readonly updatedAt: number;
}

/** Four routes on an application's own database. Each rejects if it fails. */
export interface Archive {
  /** Tells it apart from other archives of the same site, whose ids may be the same. */
  readonly name?: string;
  /**
   * The most recently updated come first. `limit` and `offset` are always given. With `waiting`, list
   * only those whose `activity` is `waiting`, or the user is shown such a chat only if it is recent.
   */
  list(query: SessionQuery): Promise<readonly ArchiveEntry[]>;
  /** Gives nothing for an id that was never saved. */
  load(id: string): Promise<SavedSession | null | undefined>;
  save(id: string, saved: SavedSession): Promise<void>;
  remove(id: string): Promise<void>;
}

const version = 1;

export function toSaved(conversation: Conversation): SavedSession {
  const { shelved, messages, live, run, asks, queue, queuePaused } = conversation;
  const { title, ...info } = conversation.info;
  const all = [...shelved, ...messages, ...(live ? [live] : [])];
  const times = all.flatMap(({ createdAt, endedAt }) => [createdAt ?? [], endedAt ?? []].flat());
  // Through JSON, so that an archive gets what its database would give back.
  return JSON.parse(
    JSON.stringify({
      version,
      title,
      messages: all,
      createdAt: times.reduce((first, time) => Math.min(first, time), Date.now()),
      updatedAt: times.reduce((last, time) => Math.max(last, time), 0) || Date.now(),
      activity: activityOf(conversation),
      run: run && live ? { ...run, asks } : undefined,
      queue,
      queuePaused,
      info,
    } satisfies SavedSession),
  );
}

/** What cannot be read. Such a session is never written, since that would destroy it. */
export class UnreadableError extends CommandError {
  constructor(why: string) {
    super('unreadable', `This chat cannot be opened: ${why} It was not changed.`);
  }
}

export function fromSaved(saved: SavedSession): Conversation {
  if (saved.version > version) {
    throw new UnreadableError(`a newer liveturn saved it, in version ${saved.version}.`);
  }
  if (!Array.isArray(saved.messages)) {
    const hint = typeof saved === 'string' ? ' The archive gave text, which it should parse.' : '';
    throw new UnreadableError(`it has no list of "messages".${hint}`);
  }
  // A database gives null for a column that is empty.
  const { title, run, queue, queuePaused, info } = saved;
  const refuse = ({ message }: { message: string }): never => {
    throw new UnreadableError(`${message.replace(/^.*? event\. (conversation\.)?/, '')}.`);
  };
  isAgentEvent({ type: 'history.page', messages: saved.messages, hasOlder: false }, refuse);
  const held = conversationOf(saved.messages);
  const live = (run && held.messages.at(-1)) || null;
  const conversation: Conversation = {
    ...held,
    ...(run &&
      live && {
        messages: held.messages.slice(0, -1),
        live,
        run: { id: run.id, startedAt: run.startedAt },
        asks: run.asks,
      }),
    queue: queue ?? [],
    queuePaused: queuePaused ?? false,
    info: { ...info, ...(title != null && { title }) },
  };
  isAgentEvent({ type: 'snapshot', conversation }, refuse);
  return conversation;
}
