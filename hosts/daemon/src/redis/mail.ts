import type { AgentEvent, Command, Cursor, Diagnostic, HostStatus } from '#core';
import type { Failure } from '../server/http.js';

/** What a daemon with a client sends to the session's owner, which may be itself. */
export type Request = {
  readonly from: string;
  readonly sessionId: string;
  readonly userId?: string;
} &
  /** Repeated as a sign of life. An owner that does not know the link starts it from `after`. */
  (
    | {
        readonly type: 'follow';
        readonly linkId: string;
        readonly after?: Cursor;
        readonly reads?: number;
      }
    | { readonly type: 'leave'; readonly linkId: string }
    /** Repeated until it is acknowledged. */
    | {
        readonly type: 'command';
        readonly id: string;
        readonly linkId: string;
        readonly command: Command;
        /** An earlier copy may have run, and running it again would do it twice. */
        readonly mayHaveRun?: boolean;
      }
  );

export type Reply =
  | { readonly type: 'event'; readonly linkId: string; readonly event: AgentEvent }
  | { readonly type: 'status'; readonly linkId: string; readonly status: HostStatus }
  | { readonly type: 'diagnostic'; readonly linkId: string; readonly diagnostic: Diagnostic }
  | { readonly type: 'ack'; readonly id: string; readonly error?: Failure };

/** Resolves to whether anyone received it, or to undefined if that cannot be known. */
export type Post = (daemonId: string, mail: Request | Reply) => Promise<boolean | undefined>;
