import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { createSession } from '#core';
import { describeReply } from '#protocols/testing/streams.js';

/** Serves a function from requests to responses on loopback, until the test ends. */
export async function serve(test, handle) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: text ? JSON.parse(text) : undefined };
    request.closed = once(outgoing, 'close');
    requests.push(request);
    const response = await Promise.resolve()
      .then(() => handle(request, requests.length))
      .catch((error) => new Response(error.message, { status: 500 }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    if (response.body) Readable.fromWeb(response.body).pipe(outgoing);
    else outgoing.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export async function until(condition) {
  const deadline = Date.now() + 30_000;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`Never became true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  return condition();
}

/** A session with shorthands, closed when the test ends. */
export function open(test, options) {
  const session = createSession({ id: 'chat-1', ...options });
  const now = () => session.state.conversation;
  const diagnostics = [];
  session.diagnostics.subscribe((diagnostic) => diagnostics.push(diagnostic));
  test.after(() => session.close());
  const ended = async () => {
    await until(() => !now().run && now().queue.length === 0 && now().messages.length > 0);
    return describeReply(now().messages.at(-1));
  };
  return {
    session,
    now,
    ended,
    diagnostics,
    asked: () => until(() => now().asks[0]),
    heard: (text) => until(() => now().live && describeReply(now().live).text === text),
    async say(prompt) {
      await session.send(prompt);
      return ended();
    },
  };
}
