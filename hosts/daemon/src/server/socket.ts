import type { Duplex } from 'node:stream';
import type { Subscription } from 'rxjs';
import * as v from 'valibot';
import type { WebSocket } from 'ws';
import { CommandError, type AgentEvent, type Command, type DirectoryChange } from '#core';
import type { ClientFrame, ServerFrame } from '#sources';
import { Feed } from './feed.js';
import { check, failureOf, parseJson, type Failure } from './http.js';
import type { Limits, RateLimit } from './limits.js';
import { sendText, whileReceiving } from './slow-links.js';
import type { Visitor } from './visitor.js';

export const shortId = v.pipe(v.string(), v.nonEmpty(), v.maxLength(200));
/** The session checks a command itself, and its refusal then reaches the sender. */
export const anyCommand = v.custom<Command>((value) => value !== undefined);

const frameSchema: v.GenericSchema<unknown, ClientFrame> = v.variant('type', [
  v.object({
    type: v.literal('subscribe'),
    sessionId: shortId,
    after: v.optional(v.object({ epoch: v.number(), seq: v.number() })),
    create: v.optional(v.boolean()),
    reads: v.optional(v.number()),
    references: v.optional(v.boolean()),
  }),
  v.object({ type: v.literal('unsubscribe'), sessionId: shortId }),
  v.object({
    type: v.literal('command'),
    id: shortId,
    sessionId: shortId,
    command: anyCommand,
    epoch: v.optional(v.number()),
  }),
  v.object({ type: v.literal('watch') }),
  v.object({ type: v.literal('ping') }),
]);

const sessionState =
  /^(run\.|ask\.|queue\.|feedback\.|branch\.|patch\.|session\.|history\.|snapshot|message\.added)/;
const channelOf = ({ type }: AgentEvent): 'events' | 'output' =>
  sessionState.test(type) ? 'events' : 'output';

type SubscribeFrame = Extract<ClientFrame, { type: 'subscribe' }>;

const retryMs = 1000;

/** Serves the protocol on one socket. */
export class SocketConnection {
  readonly #socket: WebSocket;
  readonly #stream: Duplex;
  readonly #visitor: Visitor;
  readonly #limits: Limits;
  readonly #rate: Pick<RateLimit, 'allows'>;
  /** A subscription has no feed until it has begun, and a timer while it waits to try again. */
  readonly #subscriptions = new Map<string, { feed?: Feed; retry?: NodeJS.Timeout }>();
  #watching: Subscription | undefined;
  #hasMissedChanges = false;
  #joinsPieces = false;
  /**
   * A session's frames start in the order that they came, though checking permission takes time.
   * They never wait for another session's, which may be waiting for the store.
   */
  readonly #turns = new Map<string, Promise<void>>();

  constructor(
    socket: WebSocket,
    stream: Duplex,
    visitor: Visitor,
    limits: Limits,
    rate: Pick<RateLimit, 'allows'>,
  ) {
    this.#socket = socket;
    this.#stream = stream;
    this.#visitor = visitor;
    this.#limits = limits;
    this.#rate = rate;
    // Each feed that is behind waits for the same drain.
    stream.setMaxListeners(limits.subscriptionsPerSocket + 20);

    let isAlive = true;
    const heartbeat = setInterval(() => {
      if (!isAlive) return socket.terminate();
      isAlive = false;
      socket.ping();
      // A sign-out is told through `dismissed`, and any other failure leaves it to the next check.
      visitor.confirm().catch(() => undefined);
    }, limits.heartbeatMs);
    // The client comes back, and is let in or refused afresh.
    visitor.dismissed.subscribe(({ code }) => socket.close(1008, code));
    // Any bytes count, since the answer to a ping may be waiting behind a long frame.
    stream.on('data', () => (isAlive = true));
    whileReceiving(socket, stream, () => this.#send({ type: 'pong' }));
    // A protocol error, such as a frame that is too large, closes the socket with its own code.
    socket.on('error', () => undefined);
    socket.on('message', (data) => this.#receive(data as Buffer));
    socket.on('close', () => {
      clearInterval(heartbeat);
      this.#watching?.unsubscribe();
      for (const id of this.#subscriptions.keys()) this.#unsubscribe(id);
    });
    this.#send({ type: 'hello', protocol: 1 });
  }

  get #isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  #send(frame: ServerFrame): void {
    if (this.#isOpen) sendText(this.#socket, JSON.stringify(frame), this.#joinsPieces);
  }

  #receive(data: Buffer): void {
    const isWithinRate = this.#rate.allows();
    let frame: ClientFrame | undefined;
    try {
      frame = check(frameSchema, parseJson(data, 'frame'), 'frame');
      const isStop = frame.type === 'command' && frame.command?.type === 'stop';
      if (!isWithinRate && !isStop) {
        const who = this.#visitor.userId === undefined ? 'A socket' : 'A user';
        throw new CommandError(
          'rate',
          `${who} can send ${this.#limits.perSecond} frames a second.`,
        );
      }
    } catch (error) {
      return this.#refuse(frame, error);
    }
    this.#takeTurn(frame);
  }

  #takeTurn(frame: ClientFrame): void {
    const key = 'sessionId' in frame ? frame.sessionId : '';
    const turn = (this.#turns.get(key) ?? Promise.resolve())
      .then(() => this.#handle(frame))
      .catch((error) => this.#refuse(frame, error))
      .finally(() => this.#turns.get(key) === turn && this.#turns.delete(key));
    this.#turns.set(key, turn);
  }

  #refuse(frame: ClientFrame | undefined, thrown: unknown): void {
    const error = failureOf(thrown);
    if (frame?.type === 'command') this.#send({ type: 'ack', id: frame.id, error });
    else if (frame?.type !== 'subscribe') this.#send({ type: 'error', error });
    else this.#refuseSubscription(frame, error);
  }

  /** A client takes `closed` for final, so a failure that may pass is `offline`, and is retried. */
  #refuseSubscription(frame: SubscribeFrame, { code, message: problem }: Failure): void {
    const { sessionId } = frame;
    const subscription = this.#subscriptions.get(sessionId);
    const mayPass = this.#isOpen && subscription && (code === 'storage' || code === 'unavailable');
    const connection = mayPass ? 'offline' : 'closed';
    this.#send({ type: 'status', sessionId, status: { connection, capabilities: {}, problem } });
    if (!mayPass) return this.#unsubscribe(sessionId);
    subscription.retry = setTimeout(() => {
      // A frame that is waiting its turn may be an `unsubscribe`.
      if (this.#turns.has(sessionId)) subscription.retry?.refresh();
      else this.#takeTurn(frame);
    }, retryMs);
  }

  async #handle(frame: ClientFrame): Promise<void> {
    switch (frame.type) {
      case 'ping':
        return this.#send({ type: 'pong' });
      case 'watch':
        if (!this.#isOpen) return;
        this.#watching ??= this.#visitor.changes.subscribe((change) => this.#sendChange(change));
        return this.#sendChange({ type: 'reset' });
      case 'subscribe':
        return this.#subscribe(frame);
      case 'unsubscribe':
        return this.#unsubscribe(frame.sessionId);
      case 'command': {
        const { id, sessionId, command, epoch } = frame;
        await this.#visitor.confirm(sessionId);
        if (epoch !== undefined) await this.#visitor.requireEpoch(sessionId, epoch);
        // Not awaited: a command that waits for the store must not hold up a Stop behind it.
        const host = this.#subscriptions.get(sessionId)?.feed?.host;
        (host?.dispatch(command, id) ?? this.#visitor.dispatch(sessionId, command, id)).then(
          () => this.#send({ type: 'ack', id }),
          (error: unknown) => this.#refuse(frame, error),
        );
      }
    }
  }

  async #subscribe({ sessionId, after, create, reads, references }: SubscribeFrame): Promise<void> {
    this.#joinsPieces = (reads ?? 1) >= 2;
    this.#unsubscribe(sessionId);
    const { subscriptionsPerSocket, backlogBytes } = this.#limits;
    if (this.#subscriptions.size >= subscriptionsPerSocket) {
      throw new CommandError('limit', `A socket can follow ${subscriptionsPerSocket} sessions.`);
    }
    this.#subscriptions.set(sessionId, {});
    await this.#visitor.confirm(create ? undefined : sessionId);
    if (create) await this.#visitor.create({ id: sessionId });
    if (!this.#isOpen) return this.#unsubscribe(sessionId);
    const feed = new Feed({
      visitor: this.#visitor,
      sessionId,
      after,
      reads,
      references,
      stream: this.#stream,
      backlogBytes,
      onEvent: (event) =>
        this.#send({ type: 'event', channel: channelOf(event), sessionId, event }),
      onStatus: (status) => {
        this.#send({ type: 'status', sessionId, status });
        if (status.connection === 'closed') this.#unsubscribe(sessionId);
      },
      onDiagnostic: ({ code, message, line }) =>
        this.#send({ type: 'diagnostic', sessionId, diagnostic: { code, message, line } }),
    });
    this.#subscriptions.set(sessionId, { feed });
  }

  #unsubscribe(sessionId: string): void {
    const { feed, retry } = this.#subscriptions.get(sessionId) ?? {};
    this.#subscriptions.delete(sessionId);
    feed?.close();
    clearTimeout(retry);
  }

  #sendChange(change: DirectoryChange): void {
    if (this.#hasMissedChanges) return;
    const stream = this.#stream;
    if (!stream.writableNeedDrain || stream.writableLength <= this.#limits.backlogBytes) {
      return this.#send({ type: 'directory', change });
    }
    this.#hasMissedChanges = true;
    stream.once('drain', () => {
      this.#hasMissedChanges = false;
      this.#sendChange({ type: 'reset' });
    });
  }
}
