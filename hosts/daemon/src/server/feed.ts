import type { Writable } from 'node:stream';
import {
  describeError,
  readableBy,
  type AgentEvent,
  type Cursor,
  type Diagnostic,
  type HostStatus,
} from '#core';
import type { ResumableHost } from '#agent';
import { DeltaQueue } from './delta-queue.js';
import type { Visitor } from './visitor.js';

interface FeedOptions {
  readonly visitor: Visitor;
  readonly sessionId: string;
  readonly after: Cursor | undefined;
  /** The version of the wire that the client says it reads. */
  readonly reads: number | undefined;
  /** The client fetches large files and results by itself. */
  readonly references: boolean | undefined;
  /** What the client's bytes wait in. */
  readonly stream: Writable;
  readonly backlogBytes: number;
  onEvent(event: AgentEvent): void;
  onStatus(status: HostStatus): void;
  onDiagnostic?(diagnostic: Diagnostic): void;
}

/**
 * One session's events for one client. When the client falls behind, the feed lets go of the
 * session, and resumes from the last event sent once the backlog has drained.
 */
export class Feed {
  /** Absent while the client is behind. */
  host: ResumableHost | undefined;
  readonly #options: FeedOptions;
  #sent: Cursor | undefined;

  constructor(options: FeedOptions) {
    this.#options = options;
    this.#sent = options.after;
    this.#follow();
  }

  close(): void {
    this.#options.stream.off('drain', this.#follow);
    const { host } = this;
    this.host = undefined;
    host?.close();
  }

  readonly #follow = (): void => {
    const { visitor, sessionId, reads, references, onStatus, onDiagnostic } = this.#options;
    const host = (this.host = visitor.open(sessionId, this.#sent, { reads, references }));
    const queue = new DeltaQueue((reads ?? 1) >= 2, (event) => {
      try {
        if (this.host === host) this.#send(event);
      } catch (error) {
        // The client cannot go on without this event, but nobody else need suffer for it.
        this.close();
        const problem = `The session could not be sent: ${describeError(error).message}`;
        onStatus({ connection: 'closed', capabilities: {}, problem });
      }
    });
    host.status.subscribe((status) => {
      queue.flush();
      if (this.host === host && status.connection !== 'connecting') onStatus(status);
    });
    host.diagnostics.subscribe(onDiagnostic);
    host.events.subscribe((event) => queue.push(event));
  };

  #send(event: AgentEvent): void {
    const { stream, backlogBytes, reads, onEvent } = this.#options;
    if (stream.writableNeedDrain && stream.writableLength > backlogBytes) {
      this.close();
      stream.once('drain', this.#follow);
      return;
    }
    if (event.epoch !== undefined && event.seq !== undefined) {
      this.#sent = { epoch: event.epoch, seq: event.seq };
    }
    const readable = readableBy(reads, event);
    if (readable) onEvent(readable);
  }
}
