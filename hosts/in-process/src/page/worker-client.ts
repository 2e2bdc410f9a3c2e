import { Subject, filter, firstValueFrom } from 'rxjs';
import {
  CommandError,
  createId,
  wireVersion,
  type DirectoryChange,
  type Host,
  type SessionDirectory,
} from '#core';
import { Connection, portHost } from '#sources';
import type { MemoryEdit } from '#workbench';
import { channelName, type About, type Envelope, type Service } from '../service.js';

/** The page's side of whichever worker is serving. It carries on when another takes over. */
export class WorkerClient {
  about: About = { label: '', agents: [] };
  readonly ready: Promise<void>;
  readonly #channel = new BroadcastChannel(channelName);
  readonly #changes = new Subject<DirectoryChange>();
  readonly #connection = new Connection();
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

  constructor(worker: AbstractWorker) {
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
    return this.#connection.deliver((id, isRepeat) => {
      // Of all the calls, only an addition to a scratchpad would do its work twice.
      if (isRepeat && method === 'memory' && (args[1] as MemoryEdit).action === 'add') {
        throw new CommandError(
          'unconfirmed',
          'Another tab took over. See whether the text was added.',
        );
      }
      this.#post(id, method, args);
    }) as ReturnType<Service[Method]>;
  }

  #post(id: string, method: keyof Service, args: unknown[]): void {
    const worker = this.#worker;
    if (worker)
      this.#channel.postMessage({ kind: 'call', worker, id, method, args } satisfies Envelope);
  }

  #openSession(sessionId: string): Host {
    const name = `${channelName}:${createId()}`;
    const channel = new BroadcastChannel(name);
    const host = portHost(channel);
    void navigator.locks.request(name, async () => {
      // Each worker in turn is asked to serve it.
      const asking = this.#connection.state.subscribe(() =>
        this.#post(createId(), 'serve', [
          sessionId,
          name,
          { references: true, reads: wireVersion },
        ]),
      );
      await firstValueFrom(host.status.pipe(filter(({ connection }) => connection === 'closed')));
      asking.unsubscribe();
      channel.close();
    });
    return host;
  }

  #receive(envelope: Envelope): void {
    if (envelope.kind === 'change') this.#changes.next(envelope.change);
    if (envelope.kind === 'serving') this.#meet(envelope.worker, envelope.about);
    if (envelope.kind === 'result') this.#connection.acknowledge(envelope.id, envelope);
  }

  #meet(worker: string, about: About): void {
    this.about = about;
    if (worker !== this.#worker) {
      this.#worker = worker;
      this.#connection.resume();
    }
    this.#changes.next({ type: 'reset' });
  }
}
