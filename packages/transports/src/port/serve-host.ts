import { Subscription } from 'rxjs';
import { createId, describeError, type AgentEvent, type Host } from '#core';
import { listen, post, type Port, type ToHost, type ToPage } from './frames.js';

/**
 * Offers one session on a port, for `portHost` at the other end. The host is closed when the page
 * closes its side. The returned function only stops serving. A later call on the same port, as
 * from a worker that replaces a dead one, takes the page over.
 */
export function serveHost(host: Host, port: Port): () => void {
  const server = createId();
  let following = new Subscription();
  const batch: AgentEvent[] = [];
  const flush = (): void => {
    if (batch.length > 0) post(port, { server, kind: 'events', events: batch.splice(0) });
  };
  // Events go first, so that a command's result never overtakes what the command did.
  const send = (message: ToPage): void => {
    flush();
    post(port, { server, ...message });
  };
  const sendClosed = (problem?: string): void =>
    send({ kind: 'status', status: { connection: 'closed', capabilities: {}, problem } });

  const follow = (): void => {
    const error = (thrown: unknown): void => sendClosed(describeError(thrown).message);
    following.unsubscribe();
    // A parent of its own, since the status must still cross after the events have completed.
    following = new Subscription();
    // The events of one network chunk cross as one message.
    const next = (event: AgentEvent): unknown => batch.push(event) === 1 && queueMicrotask(flush);
    following.add(host.events.subscribe({ next, error }));
    following.add(
      host.status.subscribe({ next: (status) => send({ kind: 'status', status }), error }),
    );
    following.add(
      host.diagnostics.subscribe((diagnostic) => send({ kind: 'diagnostic', diagnostic })),
    );
  };

  const close = (): void => {
    host.close();
    stop();
  };

  const receive = async (message: ToHost): Promise<void> => {
    if (message.kind === 'hello') return follow();
    if (message.kind === 'close') return close();
    if (message.kind !== 'command' && message.kind !== 'read') return;
    if ((message.server ?? server) !== server) return;
    try {
      const value = await (message.kind === 'read'
        ? host.readStored?.(message.reference)
        : host.dispatch(message.command));
      send({ kind: 'result', id: message.id, ...(message.kind === 'read' && { value }) });
    } catch (thrown) {
      send({ kind: 'result', id: message.id, error: { code: 'failed', ...describeError(thrown) } });
    }
  };

  const stopListening = listen<ToHost>(
    port,
    (message) => void receive(message),
    ({ type }) => type === 'close' && close(),
  );
  const stop = (): void => {
    stopListening();
    following.unsubscribe();
    sendClosed();
  };
  send({ kind: 'ready' });
  return stop;
}
