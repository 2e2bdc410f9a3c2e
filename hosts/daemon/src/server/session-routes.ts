import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import * as v from 'valibot';
import { CommandError, createId, type Conversation, type Cursor, type SessionSummary } from '#core';
import { currentState } from './current-state.js';
import { Feed } from './feed.js';
import { check, jsonHeaders, sendJson } from './http.js';
import type { Call, Routes } from './routes.js';
import { anyCommand, shortId } from './socket.js';

const maybeText = v.optional(v.string());
const maybeCount = v.optional(
  v.pipe(v.string(), v.regex(/^\d{1,9}$/, 'Expected a whole number'), v.transform(Number)),
);
const listQuery = v.object({
  search: v.optional(v.pipe(v.string(), v.maxLength(1000))),
  loops: v.optional(
    v.pipe(
      v.picklist(['true', 'false']),
      v.transform((text) => text === 'true'),
    ),
  ),
  limit: maybeCount,
  offset: maybeCount,
});
const info = { title: maybeText, agent: maybeText, model: maybeText };

async function summaryOf({ visitor }: Call, id: string): Promise<SessionSummary> {
  const summary = await visitor.hub.get(id);
  if (!summary) throw new CommandError('not-found', 'There is no such session.');
  return summary;
}

/** Serialises a few messages at a time, so that a long history holds up no stream. */
async function* inPieces(
  summary: SessionSummary,
  { messages, ...rest }: Conversation,
): AsyncGenerator<string> {
  yield `${JSON.stringify({ ...summary, conversation: rest }).slice(0, -2)},"messages":[`;
  for (let start = 0; start < messages.length; start += 100) {
    yield (start ? ',' : '') + JSON.stringify(messages.slice(start, start + 100)).slice(1, -1);
    await setImmediate();
  }
  yield ']}}';
}

function cursorOf(eventId: string | string[] | undefined): Cursor | undefined {
  const [, epoch, seq] = /^(\d+)-(\d+)$/.exec(String(eventId).trim()) ?? [];
  return epoch === undefined ? undefined : { epoch: Number(epoch), seq: Number(seq) };
}

async function streamEvents(call: Call, sessionId: string): Promise<void> {
  const { request, response, query, visitor, limits } = call;
  await summaryOf(call, sessionId);
  if (response.destroyed) return;
  call.holdOpen();
  response.writeHead(200, {
    ...jsonHeaders,
    'content-type': 'text/event-stream',
    'x-accel-buffering': 'no',
  });
  response.flushHeaders();
  const write = (text: string): unknown => response.writableEnded || response.write(text);
  const feed = new Feed({
    visitor,
    sessionId,
    after: cursorOf(request.headers['last-event-id'] ?? query.after),
    reads: Number(query.reads ?? 1),
    stream: response,
    backlogBytes: limits.backlogBytes,
    onEvent: (event) =>
      write(`id: ${event.epoch}-${event.seq}\ndata: ${JSON.stringify(event)}\n\n`),
    onStatus: ({ connection }) => connection === 'closed' && response.end(),
  });
  const heartbeat = setInterval(() => write(':\n\n'), limits.heartbeatMs);
  response.on('close', () => {
    clearInterval(heartbeat);
    feed.close();
  });
}

async function cancelRun(
  { visitor, response }: Call,
  sessionId: string,
  runId: string,
): Promise<void> {
  const host = visitor.hub.open(sessionId);
  try {
    const { run, messages, shelved } = await currentState(host);
    const cancelled = run?.id === runId;
    if (cancelled) await host.dispatch({ type: 'stop', runId });
    else if (![...messages, ...shelved].some(({ id }) => id === runId)) {
      throw new CommandError('not-found', 'This session has no such run.');
    }
    sendJson(response, 200, { cancelled });
  } finally {
    host.close();
  }
}

export const sessionRoutes: Routes = {
  async 'GET /sessions'({ visitor, query, response }) {
    sendJson(response, 200, { sessions: await visitor.list(check(listQuery, query, 'query')) });
  },

  async 'POST /sessions'({ visitor, body, response }) {
    sendJson(response, 201, await visitor.create(await body(v.object({ id: maybeText, ...info }))));
  },

  async 'GET /sessions/:session'(call, id) {
    const conversation = await call.visitor.hub.read(id);
    const summary = await summaryOf(call, id);
    call.response.writeHead(200, jsonHeaders);
    await pipeline(Readable.from(inPieces(summary, conversation)), call.response);
  },

  async 'PATCH /sessions/:session'(call, id) {
    await call.visitor.dispatch(id, {
      type: 'session.update',
      info: await call.body(v.object(info)),
    });
    sendJson(call.response, 200, await summaryOf(call, id));
  },

  async 'DELETE /sessions/:session'(call, id) {
    await summaryOf(call, id);
    await call.visitor.hub.remove(id);
    call.response.writeHead(204).end();
  },

  async 'POST /sessions/:session/messages'({ visitor, body, response }, sessionId) {
    const prompt = await body(
      v.looseObject({ id: v.optional(shortId, createId), text: v.string() }),
    );
    await visitor.dispatch(sessionId, { type: 'send', prompt });
    sendJson(response, 202, { id: prompt.id });
  },

  async 'POST /sessions/:session/commands'({ visitor, body, response }, sessionId) {
    const { id, command } = await body(v.object({ id: v.optional(shortId), command: anyCommand }));
    await visitor.dispatch(sessionId, command, id);
    sendJson(response, 200, {});
  },

  'POST /sessions/:session/runs/:run/cancel': cancelRun,
  'GET /sessions/:session/events': streamEvents,
};
