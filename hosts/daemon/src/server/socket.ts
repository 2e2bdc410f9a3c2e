import type { Duplex } from 'node:stream';
import type { Subscription } from 'rxjs';
import * as v from 'valibot';
import type { WebSocket } from 'ws';
import { CommandError, type AgentEvent, type Command, type DirectoryChange } from '#core';
import type { ClientFrame, ServerFrame } from '#sources';
import { Feed } from './feed.js';
import { check, failureOf, parseJson } from './http.js';
import { RateLimit, type Limits } from './limits.js';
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

/** Serves the protocol on one socket. */
export class SocketConnection {
  readonly #socket: WebSocket;
  readonly #stream: Duplex;
  readonly #visitor: Visitor;
  readonly #limits: Limits;
  readonly #rate: RateLimit;
  readonly #feeds = new Map<string, Feed>();
  #watching: Subscription | undefined;
  #hasMissedChanges = false;
  /** Frames start in the order that they came, though checking permission takes time. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(socket: WebSocket, stream: Duplex, visitor: Visitor, limits: Limits) {
    this.#socket = socket;
    this.#stream = stream;
    this.#visitor = visitor;
    this.#limits = limits;
    this.#rate = new RateLimit(limits.perSecond);
    // Each feed that is behind waits for the same drain.
    stream.setMaxListeners(limits.subscriptionsPerSocket + 20);

    let isAlive = true;
    const heartbeat = setInterval(() => {
      if (!isAlive) return socket.terminate();
      isAlive = false;
      socket.ping();
    }, limits.heartbeatMs);
    socket.on('pong', () => (isAlive = true));
    // A protocol error, such as a frame that is too large, closes the socket with its own code.
    socket.on('error', () => undefined);
    socket.on('message', (data) => this.#receive(data as Buffer));
    socket.on('close', () => {
      clearInterval(heartbeat);
      this.#watching?.unsubscribe();
      for (const feed of this.#feeds.values()) feed.close();
    });
    this.#send({ type: 'hello', protocol: 1 });
  }

  get #isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  #send(frame: ServerFrame): void {
    if (this.#isOpen) this.#socket.send(JSON.stringify(frame));
  }

  #receive(data: Buffer): void {
    const isWithinRate = this.#rate.allows();
    let frame: ClientFrame | undefined;
    try {
      frame = check(frameSchema, parseJson(data, 'frame'), 'frame');
      const isStop = frame.type === 'command' && frame.command?.type === 'stop';
      if (!isWithinRate && !isStop) {
        throw new CommandError(
          'rate',
          `A socket can send ${this.#limits.perSecond} frames a second.`,
        );
      }
    } catch (error) {
      return this.#refuse(frame, error);
    }
    const accepted = frame;
    this.#turn = this.#turn
      .then(() => this.#handle(accepted))
      .catch((error) => this.#refuse(accepted, error));
  }

  #refuse(frame: ClientFrame | undefined, thrown: unknown): void {
    const error = failureOf(thrown);
    if (frame?.type === 'command') this.#send({ type: 'ack', id: frame.id, error });
    else if (frame?.type !== 'subscribe') this.#send({ type: 'error', error });
    else {
      const status = { connection: 'closed', capabilities: {}, problem: error.message } as const;
      this.#send({ type: 'status', sessionId: frame.sessionId, status });
    }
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
        await this.#visitor.require(sessionId);
        if (epoch !== undefined) await this.#requireEpoch(sessionId, epoch);
        // Not awaited: a command that waits for the store must not hold up a Stop behind it.
        const host = this.#feeds.get(sessionId)?.host;
        (host?.dispatch(command, id) ?? this.#visitor.dispatch(sessionId, command, id)).then(
          () => this.#send({ type: 'ack', id }),
          (error: unknown) => this.#refuse(frame, error),
        );
      }
    }
  }

  /** A session that was loaded afresh cannot tell whether it has run a repeated command before. */
  async #requireEpoch(sessionId: string, epoch: number): Promise<void> {
    if ((await this.#visitor.hub.read(sessionId)).cursor?.epoch === epoch) return;
    throw new CommandError(
      'unconfirmed',
      'The connection broke before the daemon confirmed this. If it did not take effect, try again.',
    );
  }

  async #subscribe({
    sessionId,
    after,
    create,
    reads,
  }: Extract<ClientFrame, { type: 'subscribe' }>): Promise<void> {
    this.#unsubscribe(sessionId);
    const { subscriptionsPerSocket, backlogBytes } = this.#limits;
    if (this.#feeds.size >= subscriptionsPerSocket) {
      throw new CommandError('limit', `A socket can follow ${subscriptionsPerSocket} sessions.`);
    }
    if (create) await this.#visitor.create({ id: sessionId });
    else await this.#visitor.require(sessionId);
    if (!this.#isOpen) return;
    const feed = new Feed({
      hub: this.#visitor.hub,
      sessionId,
      after,
      reads,
      stream: this.#stream,
      backlogBytes,
      onEvent: (event) =>
        this.#send({ type: 'event', channel: channelOf(event), sessionId, event }),
      onStatus: (status) => this.#send({ type: 'status', sessionId, status }),
      onDiagnostic: ({ code, message, line }) =>
        this.#send({ type: 'diagnostic', sessionId, diagnostic: { code, message, line } }),
    });
    this.#feeds.set(sessionId, feed);
  }

  #unsubscribe(sessionId: string): void {
    this.#feeds.get(sessionId)?.close();
    this.#feeds.delete(sessionId);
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
