import type { Observable } from 'rxjs';
import type { Conversation, Loop, SessionInfo } from './conversation.js';
import type { Host } from './host.js';

/** One line of a session list. */
export interface SessionSummary {
  readonly id: string;
  readonly title?: string;
  readonly agent?: string;
  readonly createdAt: number;
  readonly updatedAt: number;
  /** `waiting` is a session that needs the user, for an answer, a patch's review or a paused queue. */
  readonly activity: 'idle' | 'running' | 'waiting';
  /** A patch awaits review apart from any run, so the session waits even while no host has it open. */
  readonly hasPendingPatch?: boolean;
  /** How many prompts are in the queue, if any are. */
  readonly queued?: number;
  readonly loop?: Loop;
}

export type DirectoryChange =
  | { readonly type: 'updated'; readonly session: SessionSummary }
  | { readonly type: 'removed'; readonly id: string }
  /** Changes may have been missed, as after a reconnect, so list again. */
  | { readonly type: 'reset' };

export interface SessionQuery {
  /** Text to find in titles and messages, in any letter case. */
  readonly search?: string;
  /** True lists only loops; false leaves them out. */
  readonly loops?: boolean;
  /** True asks for those that need the user. Others may be listed with them, so go by `activity`. */
  readonly waiting?: boolean;
  readonly limit?: number;
  readonly offset?: number;
}

export type NewSession = Pick<SessionInfo, 'title' | 'agent' | 'model'> & { readonly id?: string };

/** Many sessions, wherever they are kept. Failures are `CommandError`s. */
export interface SessionDirectory {
  readonly changes: Observable<DirectoryChange>;
  /** The most recently used come first. */
  list(query?: SessionQuery): Promise<readonly SessionSummary[]>;
  /** With the id of a session that exists, this returns that session unchanged. */
  create(session?: NewSession): Promise<SessionSummary>;
  /** The whole history, of which a host's snapshot may hold only the end. */
  read(id: string): Promise<Conversation>;
  remove(id: string): Promise<void>;
  open(id: string): Host;
}
