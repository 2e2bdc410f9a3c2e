import { BehaviorSubject, Observable, Subject } from 'rxjs';
import {
  emptyConversation,
  isAgentEvent,
  reduceConversation,
  type AgentEvent,
  type Conversation,
  type Diagnostic,
  type HostStatus,
} from '#core';
import type { ClientFrame } from './frames.js';
import type { SocketState } from './reconnecting-socket.js';

/** The client's copy of one session. All of its hosts on a socket share one subscription. */
export class RemoteSession {
  readonly status = new BehaviorSubject<HostStatus>({ connection: 'connecting', capabilities: {} });
  readonly diagnostics = new Subject<Diagnostic>();
  users = 0;
  readonly #id: string;
  readonly #create: boolean;
  readonly #live = new Subject<AgentEvent>();
  #conversation: Conversation | undefined;

  constructor(id: string, create: boolean) {
    this.#id = id;
    this.#create = create;
  }

  readonly events = new Observable<AgentEvent>((subscriber) => {
    const conversation = this.#conversation;
    if (conversation) subscriber.next({ type: 'snapshot', conversation, ...conversation.cursor });
    return this.#live.subscribe(subscriber);
  });

  get isClosed(): boolean {
    return this.status.value.connection === 'closed';
  }

  subscribeFrame(): ClientFrame {
    const after = this.#conversation?.cursor ?? undefined;
    return { type: 'subscribe', sessionId: this.#id, after, create: this.#create || undefined };
  }

  receive(event: unknown): void {
    if (!isAgentEvent(event, (diagnostic) => this.diagnostics.next(diagnostic))) return;
    // These are left over from an earlier subscription to the same session.
    if (!this.#conversation && event.type !== 'snapshot') return;
    const conversation = reduceConversation(this.#conversation ?? emptyConversation, event);
    if (conversation === this.#conversation) return;
    this.#conversation = conversation;
    this.#live.next(event);
  }

  /** The capabilities stay, so that controls do not vanish while the socket is away. */
  followSocket(state: SocketState): void {
    if (this.isClosed || state.connection === 'online') return;
    this.status.next({ capabilities: this.status.value.capabilities, ...state });
  }
}
