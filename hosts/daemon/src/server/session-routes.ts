import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import * as v from 'valibot';
import { CommandError, createId, type Conversation, type Cursor, type SessionSummary } from '#core';
import { withStoredValues } from '#hub';
import { currentState } from './current-state.js';
import { Feed } from './feed.js';
import { check, jsonHeaders, sendJson } from './http.js';
import type { Call, Routes } from './routes.js';
import { anyCommand, shortId } from './socket.js';

const maybeText = v.optional(v.string());
const maybeCount = v.optional(
  v.pipe(v.string(), v.regex(/^\d{1,9}$/, 'Expected a whole number'), v.transform(Number)),
);
const maybeFlag = v.optional(
  v.pipe(
    v.picklist(['true', 'false']),
    v.transform((text) => text === 'true'),
  ),
);
const listQuery = v.object({
  search: v.optional(v.pipe(v.string(), v.maxLength(1000))),
  loops: maybeFlag,
  waiting: maybeFlag,
  limit: maybeCount,
  offset: maybeCount,
});
const info = { title: maybeText, agent: maybeText, model: maybeText };

async function summaryOf({ visitor }: Call, id: string): Promise<SessionSummary> {
  const summary = await visitor.hub.get(id);
  if (!summary) throw new CommandError('not-found', 'There is no such session.');
  return summary;
}

/** Serialises a message at a time, so that a long history neither holds up a stream nor fills memory. */
async function* inPieces(
  summary: SessionSummary,
  { messages, shelved, queue, ...rest }: Conversation,
  whole: (value: unknown) => unknown,
): AsyncGenerator<string> {
  yield JSON.stringify({ ...summary, conversation: await whole(rest) }).slice(0, -2);
  for (const [name, items] of Object.entries({ messages, shelved, queue })) {
    yield `,"${name}":[`;
    for (const [index, item] of items.entries()) {
      yield (index ? ',' : '') + JSON.stringify(await whole(item));
      if (index % 100 === 99) await setImmediate();
    }
    yield ']';
  }
  yield '}}';
}

/** Whatever the bytes are, a browser may only save them or read them as data, and never run them. */
const fileHeaders = {
  'content-type': 'application/octet-stream',
  'content-disposition': 'attachment',
  'content-security-policy': "sandbox; default-src 'none'",
  'x-content-type-options': 'nosniff',
  // A browser may keep a copy, but must ask each time whether its user may still have it.
  'cache-control': 'private, no-cache',
};

async function sendFile(
  { visitor, request, response }: Call,
  id: string,
  hash: string,
): Promise<void> {
  const bytes = /^[\da-f]{64}$/.test(hash) && (await visitor.hub.readFile?.(id, hash));
  if (!bytes) throw new CommandError('not-found', 'This session has no such file.');
  const headers = { ...fileHeaders, etag: `"${hash}"` };
  if (request.headers['if-none-match']?.includes(hash))
    return void response.writeHead(304, headers).end();
  // Only the form that resumes a download. Any other range may be answered with the whole.
  const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1]);
  const isRest = from < bytes.length;
  const body = isRest ? bytes.subarray(from) : bytes;
  if (isRest)
    response.setHeader('content-range', `bytes ${from}-${bytes.length - 1}/${bytes.length}`);
  response.writeHead(isRest ? 206 : 200, { ...headers, 'content-length': body.length }).end(body);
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
    references: query.references === 'true',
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
  const host = visitor.hub.open(sessionId, undefined, undefined, { references: true });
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
    const { hub } = call.visitor;
    const conversation = await hub.read(id, { references: true });
    const whole = (value: unknown): unknown =>
      call.query.references === 'true'
        ? value
        : withStoredValues(value, async (hash) => hub.readFile?.(id, hash));
    const summary = await summaryOf(call, id);
    call.response.writeHead(200, jsonHeaders);
    await pipeline(
      Readable.from(inPieces(summary, conversation, whole), { objectMode: false }),
      call.response,
    );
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
    const { id, command, epoch } = await body(
      v.object({ id: v.optional(shortId), command: anyCommand, epoch: v.optional(v.number()) }),
    );
    // A large body takes long enough for the user to have lost the session meanwhile.
    await visitor.require(sessionId);
    if (epoch !== undefined) await visitor.requireEpoch(sessionId, epoch);
    await visitor.dispatch(sessionId, command, id);
    sendJson(response, 200, {});
  },

  'POST /sessions/:session/runs/:run/cancel': cancelRun,
  'GET /sessions/:session/events': streamEvents,
  'GET /sessions/:session/files/:hash': sendFile,
};
