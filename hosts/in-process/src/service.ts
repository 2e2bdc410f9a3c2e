import type { DirectoryChange, SessionDirectory } from '#core';
import type { ProviderName } from '#agent';
import type { Backend } from '#workbench';

// Every tab starts a worker, but only the one that holds a lock serves, for all tabs. Two workers
// on the same database would overwrite each other's sessions. When its tab closes, the next takes over.

export const channelName = 'liveturn:v1';
export const servingLock = 'liveturn:serving';

export interface ModelChoice {
  readonly provider: ProviderName;
  readonly model: string;
  readonly baseUrl?: string;
  /** Held in the worker's memory, and nowhere else. */
  readonly apiKey?: string;
}

export type About = Pick<Backend, 'label' | 'agents'>;

/** What a page can ask of the worker. */
export interface Service
  extends Omit<SessionDirectory, 'changes' | 'open'>, Pick<Backend, 'memory'> {
  /** Serves a session on a channel, for as long as the page holds the lock of the same name. */
  serve(sessionId: string, channel: string): Promise<void>;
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
