// The frames on the daemon's socket, as docs/daemon-protocol.md describes them.
import type { AgentEvent, Command, Cursor, Diagnostic, DirectoryChange, HostStatus } from '#core';

/** What a client sends on the daemon's socket, one JSON text each. */
export type ClientFrame =
  /**
   * `after` is the last position seen. `create` makes the session if there is none. With
   * `references`, events only refer to large files and results.
   */
  | {
      type: 'subscribe';
      sessionId: string;
      after?: Cursor;
      create?: boolean;
      reads?: number;
      references?: boolean;
    }
  | { type: 'unsubscribe'; sessionId: string }
  /**
   * It is acknowledged, and runs once however often it is sent with this id. A session forgets the
   * ids when it is loaded afresh, so with `epoch` the command is refused in any other epoch.
   */
  | { type: 'command'; id: string; sessionId: string; command: Command; epoch?: number }
  /** Asks for changes to the list of sessions. */
  | { type: 'watch' }
  | { type: 'ping' };

/** What the daemon sends. */
export type ServerFrame =
  | { type: 'hello'; protocol: number }
  /** `output` carries what a run writes; `events` carries the life of runs and of the session. */
  | { type: 'event'; channel: 'events' | 'output'; sessionId: string; event: AgentEvent }
  | { type: 'status'; sessionId: string; status: HostStatus }
  | { type: 'diagnostic'; sessionId: string; diagnostic: Diagnostic }
  | { type: 'ack'; id: string; error?: { code: string; message: string } }
  | { type: 'directory'; change: DirectoryChange }
  /** A frame was refused, and had no id to answer. */
  | { type: 'error'; error: { code: string; message: string } }
  /** Part of a long frame's JSON, for a client that reads version 2. */
  | { type: 'piece'; text: string; last: boolean }
  | { type: 'pong' };
