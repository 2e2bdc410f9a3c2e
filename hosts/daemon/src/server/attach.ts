import type { Server } from 'node:http';
import { distinctUntilChanged, skip } from 'rxjs';
import { createEngine, type Runner, type SessionDirectory } from '#core';
import { createHub, type EngineFactory, type Hub, type Store } from '#agent';
import { logToStderr, type Logger } from '../log.js';
import type { SharedStore } from '../redis/shared-hub.js';
import { chatRoutes } from './chat-routes.js';
import { Gateway, type GatewayOptions } from './gateway.js';
import type { Routes } from './routes.js';
import { sessionRoutes } from './session-routes.js';

export type DaemonOptions<User = unknown> = GatewayOptions<User> & {
  /** From `openSqliteStore` or `openRedisStore`. The daemon closes it. */
  readonly store: Store | SharedStore;
} & (
    | { /** Answers every session. */ readonly runner: Runner }
    | {
        /** For sessions that need more than a runner, such as patch review. */ readonly createEngine: EngineFactory;
      }
  );

export interface Daemon {
  /** The same sessions, for the application's own use. */
  readonly sessions: SessionDirectory;
  /** Interrupts every run, stores everything and leaves the server to its owner. */
  close(): Promise<void>;
}

/** Adds the daemon's socket and routes to a server. Call it after the server has its own listeners. */
export function attachDaemon<User>(server: Server, options: DaemonOptions<User>): Promise<Daemon> {
  return attachWithRoutes(server, options, {});
}

/** Lines are logged from within sessions and requests, which a failing logger must not end. */
const harmless =
  (log: Logger): Logger =>
  (...line) => {
    try {
      log(...line);
    } catch {
      logToStderr(...line);
    }
  };

function logRuns(factory: EngineFactory, log: Logger): EngineFactory {
  return async (session) => {
    const engine = await factory(session);
    const sessionId = session.id;
    engine.events.subscribe((event) => {
      const { type, runId } = event;
      if (type === 'run.started') log('info', type, { sessionId, runId });
      if (type === 'run.ended')
        log('info', type, { sessionId, runId, outcome: event.outcome, code: event.error?.code });
    });
    engine.diagnostics.subscribe(({ code, line }) =>
      log('warn', 'diagnostic', { sessionId, code, line }),
    );
    return engine;
  };
}

export async function attachWithRoutes<User>(
  server: Server,
  options: DaemonOptions<User>,
  routes: Routes,
): Promise<Daemon> {
  const { store } = options;
  const log = harmless(options.log ?? logToStderr);
  if (!options.token && !options.authenticate) {
    throw new TypeError('The daemon needs a "token" or an "authenticate" function.');
  }
  const factory = logRuns(
    'createEngine' in options
      ? options.createEngine
      : (session) => createEngine({ ...session, runner: options.runner }),
    log,
  );
  const hub: Hub =
    'createHub' in store
      ? await store.createHub(factory)
      : createHub({ store, createEngine: factory });
  hub.storageProblem.pipe(distinctUntilChanged(), skip(1)).subscribe((problem) => {
    if (problem) log('error', 'storage.failing', { problem });
    else log('info', 'storage.recovered');
  });
  const gateway = new Gateway(server, hub, { ...sessionRoutes, ...chatRoutes, ...routes }, options);

  async function close(): Promise<void> {
    // The runs end first, so that clients hear of it before their sockets close.
    const stored = hub.close();
    gateway.close();
    await stored.finally(() => store.close());
  }
  let closing: Promise<void> | undefined;
  return { sessions: hub, close: () => (closing ??= close()) };
}
