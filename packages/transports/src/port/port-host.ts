import { CommandError, type AgentEvent, type Command, type Host } from '#core';
import { Connection, isRepeatable } from '../connection/connection.js';
import { RemoteSession } from '../connection/remote-session.js';
import { listen, post, type Port, type ToPage } from './frames.js';

/**
 * A session that `serveHost` offers at the other end of a port or in a worker. If another
 * `serveHost` takes the port over, the session and its unconfirmed commands move to that one.
 */
export function portHost(port: Port): Host {
  const connection = new Connection();
  const session = new RemoteSession();
  /** Whom the page is talking to. Null until it has heard anyone. */
  let server: string | undefined | null = null;

  function receive(frame: ToPage): void {
    if (frame.kind === 'ready' || server === null) server = frame.server;
    // A server that has been replaced may still have had frames on their way.
    if (frame.server !== server) return;
    switch (frame.kind) {
      case 'ready':
        if (connection.isOnline) connection.suspend();
        return post(port, { kind: 'hello' });
      case 'events':
        return frame.events.forEach((event) => session.receive(event));
      case 'status':
        if (frame.status.connection === 'closed') return end(frame.status.problem);
        if (!connection.isOnline) connection.resume();
        return session.status.next(frame.status);
      case 'diagnostic':
        return session.diagnostics.next(frame.diagnostic);
      case 'result':
        return connection.acknowledge(frame.id, frame);
    }
  }

  function onGone(event: Event): void {
    const { message = 'its script could not be loaded' } = event as Partial<ErrorEvent>;
    if (event.type === 'close') end('The worker has gone.');
    else if (connection.state.value.connection === 'connecting')
      end(`The worker did not start: ${message}`);
    // A worker that has started lives on after an uncaught error.
    else session.diagnostics.next({ code: 'worker-error', message });
  }

  function end(problem?: string): void {
    stopListening();
    // Nothing more will come, so nothing may be left spinning.
    if (session.conversation?.run) session.receive(endingFor(problem));
    connection.close(problem);
  }

  const dispatch = (command: Command): Promise<void> =>
    connection.deliver((id, isRepeat) => {
      // A repeat always goes to a new server, which cannot know what the last one ran.
      if (isRepeat && !isRepeatable(command)) throw new CommandError('unconfirmed', unconfirmed);
      post(port, { kind: 'command', id, command, server: server ?? undefined });
    });

  const readStored = (reference: string): Promise<unknown> =>
    connection.deliver<unknown>((id) =>
      post(port, { kind: 'read', id, reference, server: server ?? undefined }),
    );

  function close(): void {
    if (connection.isClosed) return;
    post(port, { kind: 'close' });
    end();
  }

  connection.state.subscribe((state) => session.follow(state));
  const stopListening = listen(port, receive, onGone);
  post(port, { kind: 'hello' });
  const { events, status, diagnostics } = session;
  return { events, status, diagnostics, dispatch, readStored, close };
}

const unconfirmed =
  'The worker was replaced before it confirmed this. If it did not take effect, try again.';

const endingFor = (problem: string | undefined): AgentEvent =>
  problem
    ? { type: 'run.ended', outcome: 'failed', error: { code: 'closed', message: problem } }
    : { type: 'run.ended', outcome: 'interrupted' };
