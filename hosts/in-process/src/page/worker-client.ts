import { Subject, filter, firstValueFrom } from 'rxjs';
import {
  CommandError,
  createId,
  type DirectoryChange,
  type Host,
  type SessionDirectory,
} from '#core';
import { portHost } from '#sources';
import { channelName, type About, type Envelope, type Service } from '../service.js';

interface Call {
  readonly method: keyof Service;
  readonly args: unknown[];
  resolve(value: never): void;
  reject(error: unknown): void;
}

/** The page's side of whichever worker is serving. It carries on when another takes over. */
export class WorkerClient {
  about: About = { label: '', agents: [] };
  readonly ready: Promise<void>;
  readonly #channel = new BroadcastChannel(channelName);
  readonly #changes = new Subject<DirectoryChange>();
  readonly #calls = new Map<string, Call>();
  /** The session that each of this page's channels carries. */
  readonly #open = new Map<string, string>();
  #worker: string | undefined;

  readonly sessions: SessionDirectory = {
    changes: this.#changes,
    list: (query) => this.call('list', query),
    // With an id, it is made once even if two workers in turn are asked.
    create: (session) => this.call('create', { id: createId(), ...session }),
    read: (id) => this.call('read', id),
    remove: (id) => this.call('remove', id),
    open: (id) => this.#openSession(id),
  };

  constructor(worker: Worker) {
    this.ready = new Promise((resolve, reject) => {
      worker.addEventListener('error', ({ message }) =>
        reject(new Error(`The worker did not start. ${message ?? ''}`)),
      );
      this.#channel.onmessage = ({ data }: MessageEvent<Envelope>) => {
        if (data.kind === 'failed') reject(new Error(data.message));
        if (data.kind === 'serving') resolve();
        this.#receive(data);
      };
    });
    this.#channel.postMessage({ kind: 'who-serves' } satisfies Envelope);
  }

  call<Method extends keyof Service>(
    method: Method,
    ...args: Parameters<Service[Method]>
  ): ReturnType<Service[Method]> {
    return new Promise((resolve, reject) => {
      const id = createId();
      const call = { method, args, resolve, reject };
      this.#calls.set(id, call);
      this.#post(id, call);
    }) as ReturnType<Service[Method]>;
  }

  #post(id: string, { method, args }: Call): void {
    const worker = this.#worker;
    if (worker)
      this.#channel.postMessage({ kind: 'call', worker, id, method, args } satisfies Envelope);
  }

  #openSession(sessionId: string): Host {
    const name = `${channelName}:${createId()}`;
    const channel = new BroadcastChannel(name);
    const host = portHost(channel);
    void navigator.locks.request(name, async () => {
      this.#open.set(name, sessionId);
      void this.call('serve', sessionId, name);
      await firstValueFrom(host.status.pipe(filter(({ connection }) => connection === 'closed')));
      this.#open.delete(name);
      channel.close();
    });
    return host;
  }

  #receive(envelope: Envelope): void {
    if (envelope.kind === 'change') this.#changes.next(envelope.change);
    if (envelope.kind === 'serving') this.#meet(envelope.worker, envelope.about);
    if (envelope.kind !== 'result') return;
    const { id, value, error } = envelope;
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (error) call?.reject(new CommandError(error.code ?? 'failed', error.message));
    else call?.resolve(value as never);
  }

  #meet(worker: string, about: About): void {
    this.about = about;
    if (worker !== this.#worker) {
      this.#worker = worker;
      for (const [id, call] of this.#calls) {
        if (call.method === 'serve') this.#calls.delete(id);
        else this.#post(id, call);
      }
      for (const [name, sessionId] of this.#open) void this.call('serve', sessionId, name);
    }
    this.#changes.next({ type: 'reset' });
  }
}
