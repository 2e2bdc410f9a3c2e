import type { DirectoryChange, SessionDirectory } from '#core';
import type { OpenOptions } from '#hub';
import type { ProviderName } from '#agent';
import type { Backend } from '#workbench';

// What the page and the worker say to each other. Tabs share one worker where the browser can, and
// else each starts its own. Only the one that holds a lock serves, since two on the same database
// would overwrite each other's sessions. When it goes, the next takes over.

export const channelName = 'liveturn:v1';
export const servingLock = 'liveturn:serving';

export interface ModelChoice {
  readonly provider: ProviderName;
  readonly model: string;
  readonly baseUrl?: string;
  readonly apiKey?: string;
  /** The user has chosen to store the key. Otherwise it is only in the worker's memory. */
  readonly storesKey?: boolean;
}

export interface About extends Pick<Backend, 'label' | 'agents'> {
  /** Absent for the demo. */
  readonly choice?: Omit<ModelChoice, 'apiKey'>;
  /** `gone` is a key that was given to an earlier worker, and not stored. */
  readonly key?: 'held' | 'gone';
}

/** What a page can ask of the worker. */
export interface Service
  extends Omit<SessionDirectory, 'changes' | 'open'>, Pick<Backend, 'memory'> {
  /** Serves a session on a channel, for as long as the page holds the lock of the same name. */
  serve(sessionId: string, channel: string, options?: OpenOptions): Promise<void>;
  /** Undefined goes back to the demo. */
  useModel(choice: ModelChoice | undefined): Promise<About>;
}

export type Envelope =
  | { kind: 'who-serves' }
  | { kind: 'serving'; worker: string; about: About }
  | { kind: 'failed'; message: string }
  | { kind: 'change'; change: DirectoryChange }
  | { kind: 'call'; worker: string; id: string; method: keyof Service; args: unknown[] }
  | { kind: 'result'; id: string; value?: unknown; error?: { code?: string; message: string } };
