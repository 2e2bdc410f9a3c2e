import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream as NodeStream } from 'node:stream/web';
import { lastValueFrom, type Observable } from 'rxjs';
import { CommandError, createId, type AgentEvent, type Host } from '#core';
import { toResponse, toUiMessages } from '#sources';
import { act, chatRequest, type ChatRequest } from './chat-request.js';
import { ChatTurn } from './chat-turn.js';
import { currentState } from './current-state.js';
import { failureOf, jsonHeaders, sendJson, statusOf } from './http.js';
import type { Call, Routes } from './routes.js';

async function stream(events: Observable<AgentEvent>, response: ServerResponse): Promise<void> {
  const { headers, body } = toResponse(events, { format: 'ai-sdk' });
  headers.forEach((value, name) => response.setHeader(name, value));
  // It fails when the client leaves, which stops nothing: the run goes on, and can be resumed.
  await pipeline(Readable.fromWeb(body as NodeStream), response).catch(() => undefined);
}

async function join(call: Call, sessionId: string): Promise<[Host, ChatTurn]> {
  call.holdOpen();
  const host = call.visitor.open(sessionId);
  if (call.response.destroyed) host.close();
  call.response.on('close', () => host.close());
  const turn = new ChatTurn(host);
  await currentState(host);
  return [host, turn];
}

/** Of the two that it takes, the one that the client likes best. A tie goes to the stream. */
function wantsJson(accept = '*/*'): boolean {
  const ranges = (accept.trim() || '*/*')
    .toLowerCase()
    .split(',')
    .map((range) => range.split(';').map((piece) => piece.trim()));
  const liking = (...names: string[]): number => {
    const index = names.findIndex((name) => ranges.some(([range]) => range === name));
    const range = ranges.find(([range]) => range === names[index]);
    const quality = Number(range?.find((piece) => piece.startsWith('q='))?.slice(2) ?? 1);
    // Naming a type outright beats a wildcard of the same quality.
    return range && quality > 0 ? quality - index / 1e6 : 0;
  };
  const [json, events] = [
    liking('application/json', 'application/*', '*/*'),
    liking('text/event-stream', 'text/*', '*/*'),
  ];
  if (json === 0 && events === 0)
    throw new CommandError(
      'not-acceptable',
      'This route answers with text/event-stream or application/json.',
    );
  return json > events;
}

async function reply(call: Call, body: ChatRequest, isJson: boolean): Promise<void> {
  await call.visitor.create({ id: body.id });
  const [host, turn] = await join(call, body.id);
  const { promptId, events } = await act(host, turn, body);
  if (!isJson) return stream(events, call.response);
  const end = await lastValueFrom(events);
  const error = end.type === 'run.ended' ? end.error : undefined;
  const [message] = toUiMessages([], turn.replyTo(promptId));
  const empty = { id: createId(), role: 'assistant', parts: [] };
  sendJson(call.response, error ? 502 : 200, { ...(message ?? empty), error });
}

/** The sessions as an AI SDK chat endpoint. A chat's id is its session's. */
export const chatRoutes: Routes = {
  async 'POST /chat'(call) {
    const { accept = '' } = call.request.headers;
    const isJson = wantsJson(accept);
    const body = await call.body(chatRequest);
    try {
      await reply(call, body, isJson);
    } catch (error) {
      // The SDK's client names a trigger and no type, and shows a failure's whole body to the user.
      const isSdk = body.trigger !== undefined && !/json|event-stream/i.test(accept);
      if (!isSdk || !(error instanceof CommandError) || call.response.headersSent) throw error;
      const headers = { 'content-type': 'text/plain; charset=utf-8' };
      call.response.writeHead(statusOf(failureOf(error)), { ...jsonHeaders, ...headers });
      call.response.end(error.message);
    }
  },

  async 'GET /chat/:session/stream'(call, id) {
    const turn = (await call.visitor.hub.get(id)) && (await join(call, id))[1];
    const live = turn?.conversation.live;
    if (live) await stream(turn.follow(live.parentId), call.response);
    else call.response.writeHead(204).end();
  },

  async 'POST /chat/:session/stop'({ visitor, response }, id) {
    await visitor.dispatch(id, { type: 'stop' });
    sendJson(response, 200, {});
  },
};
