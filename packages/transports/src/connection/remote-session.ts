import { BehaviorSubject, Observable, Subject } from 'rxjs';
import {
  emptyConversation,
  reduceConversation,
  type AgentEvent,
  type Conversation,
  type Diagnostic,
  type HostStatus,
} from '#core';
import type { ConnectionState } from './connection.js';

/**
 * This side's copy of a session that runs elsewhere. It knows where to resume from, drops the
 * events that come twice, and gives a later subscriber its snapshot without a round trip.
 */
export class RemoteSession {
  readonly status = new BehaviorSubject<HostStatus>({ connection: 'connecting', capabilities: {} });
  readonly diagnostics = new Subject<Diagnostic>();
  /** Absent until the first snapshot. */
  conversation: Conversation | undefined;
  readonly #live = new Subject<AgentEvent>();

  readonly events = new Observable<AgentEvent>((subscriber) => {
    const { conversation } = this;
    if (conversation) subscriber.next({ type: 'snapshot', conversation, ...conversation.cursor });
    return this.#live.subscribe(subscriber);
  });

  get isClosed(): boolean {
    return this.status.value.connection === 'closed';
  }

  receive(event: AgentEvent): void {
    const conversation = reduceConversation(this.conversation ?? emptyConversation, event);
    if (conversation === this.conversation && event.seq !== undefined) return;
    this.conversation = conversation;
    this.#live.next(event);
  }

  /**
   * Shows a break, and leaves it to the host to say that it is back. The capabilities stay, so
   * that controls do not vanish meanwhile.
   */
  follow(state: ConnectionState): void {
    if (this.isClosed || state.connection === 'online') return;
    this.status.next({ capabilities: this.status.value.capabilities, ...state });
    if (!this.isClosed) return;
    this.#live.complete();
    this.diagnostics.complete();
  }
}
