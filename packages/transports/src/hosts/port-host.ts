import { BehaviorSubject, Observable, Subject } from 'rxjs';
import {
  CommandError,
  emptyConversation,
  reduceConversation,
  type AgentEvent,
  type Command,
  type Conversation,
  type Diagnostic,
  type Host,
  type HostStatus,
} from '#core';
import { listen, post, type Port, type ToPage } from './port-protocol.js';

interface Waiter {
  readonly command: Command;
  resolve(): void;
  reject(error: unknown): void;
}

class PortHost implements Host {
  readonly status = new BehaviorSubject<HostStatus>({ connection: 'connecting', capabilities: {} });
  readonly diagnostics = new Subject<Diagnostic>();
  readonly #port: Port;
  readonly #live = new Subject<AgentEvent>();
  readonly #waiting = new Map<number, Waiter>();
  readonly #stopListening: () => void;
  /** Kept so that a later subscriber gets its snapshot without a round trip. */
  #conversation: Conversation | undefined;
  #isConnected = false;
  #isClosed = false;
  #nextId = 0;

  readonly events = new Observable<AgentEvent>((subscriber) => {
    const conversation = this.#conversation;
    if (conversation) subscriber.next({ type: 'snapshot', conversation, ...conversation.cursor });
    return this.#live.subscribe(subscriber);
  });

  constructor(port: Port) {
    this.#port = port;
    this.#stopListening = listen<ToPage>(
      port,
      (message) => this.#receive(message),
      (event) => this.#onGone(event),
    );
    post(port, { kind: 'hello' });
  }

  dispatch(command: Command): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#isClosed) throw new CommandError('closed', 'The session is closed.');
      const id = this.#nextId++;
      if (this.#isConnected) post(this.#port, { kind: 'command', id, command });
      this.#waiting.set(id, { command, resolve, reject });
    });
  }

  close(): void {
    if (this.#isClosed) return;
    post(this.#port, { kind: 'close' });
    this.#end();
  }

  #receive(message: ToPage): void {
    switch (message.kind) {
      case 'ready':
        return post(this.#port, { kind: 'hello' });
      case 'events':
        for (const event of message.events) {
          this.#conversation = reduceConversation(this.#conversation ?? emptyConversation, event);
          this.#live.next(event);
        }
        return;
      case 'status':
        if (message.status.connection === 'closed') return this.#end(message.status.problem);
        this.#connect();
        return this.status.next(message.status);
      case 'diagnostic':
        return this.diagnostics.next(message.diagnostic);
      case 'result': {
        const waiter = this.#waiting.get(message.id);
        this.#waiting.delete(message.id);
        if (message.error)
          waiter?.reject(new CommandError(message.error.code, message.error.message));
        else waiter?.resolve();
      }
    }
  }

  /** Sends the commands that were given before the other side was listening. */
  #connect(): void {
    if (this.#isConnected) return;
    this.#isConnected = true;
    for (const [id, { command }] of this.#waiting)
      post(this.#port, { kind: 'command', id, command });
  }

  #onGone(event: Event): void {
    const { message = 'its script could not be loaded' } = event as Partial<ErrorEvent>;
    if (event.type === 'close') this.#end('The worker has gone.');
    else if (!this.#isConnected) this.#end(`The worker did not start: ${message}`);
    // A worker that has started lives on after an uncaught error.
    else this.diagnostics.next({ code: 'worker-error', message });
  }

  #end(problem?: string): void {
    this.#isClosed = true;
    this.#stopListening();
    // Nothing more will come, so nothing may be left spinning.
    if (this.#conversation?.run) this.#receive({ kind: 'events', events: [endingFor(problem)] });
    const refusal = new CommandError('closed', problem ?? 'The session is closed.');
    for (const { reject } of this.#waiting.values()) reject(refusal);
    this.status.next({ ...this.status.value, connection: 'closed', ...(problem && { problem }) });
    this.#live.complete();
    this.diagnostics.complete();
  }
}

const endingFor = (problem: string | undefined): AgentEvent =>
  problem
    ? { type: 'run.ended', outcome: 'failed', error: { code: 'closed', message: problem } }
    : { type: 'run.ended', outcome: 'interrupted' };

/** A session that `serveHost` offers at the other end of a port or in a worker. */
export const portHost = (port: Port): Host => new PortHost(port);
