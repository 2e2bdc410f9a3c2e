import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { serveOnLoopback } from './loopback.js';
import { anthropicObjection, chatObjection, signatureOf } from './model-rules.js';

export interface Reply {
  thinking?: string;
  text?: string;
  /** An input given as a string is sent as it is. */
  calls?: { name: string; input: unknown }[];
  /** Leaves the response open after the content. */
  hang?: boolean;
  /** The pause between events. */
  gapMs?: number;
  /** Sends this body in place of a stream made from the above. */
  raw?: string | Uint8Array;
  status?: number;
  headers?: Record<string, string>;
}

const pieces = (text = '') => text.match(/[^]{1,8}/gu) ?? [];
const inputText = (input: unknown) => (typeof input === 'string' ? input : JSON.stringify(input));
let callCount = 0;
let messageCount = 0;

function* anthropicStream({ thinking, text, calls = [], hang }: Reply) {
  yield {
    type: 'message_start',
    message: {
      id: `msg_${++messageCount}`,
      type: 'message',
      role: 'assistant',
      model: 'test-model',
      content: [],
      usage: { input_tokens: 1000 },
    },
  };
  const blocks = [];
  if (thinking) {
    const deltas = pieces(thinking).map((piece) => ({ type: 'thinking_delta', thinking: piece }));
    blocks.push([
      { type: 'thinking', thinking: '' },
      [...deltas, { type: 'signature_delta', signature: signatureOf(thinking) }],
    ]);
  }
  if (text)
    blocks.push([
      { type: 'text', text: '' },
      pieces(text).map((piece) => ({ type: 'text_delta', text: piece })),
    ]);
  for (const { name, input } of calls) {
    const deltas = pieces(inputText(input)).map((piece) => ({
      type: 'input_json_delta',
      partial_json: piece,
    }));
    blocks.push([{ type: 'tool_use', id: `call_${++callCount}`, name, input: {} }, deltas]);
  }
  for (const [index, [block, deltas]] of blocks.entries()) {
    yield { type: 'content_block_start', index, content_block: block };
    for (const delta of deltas) yield { type: 'content_block_delta', index, delta };
    if (hang && index === blocks.length - 1) return;
    yield { type: 'content_block_stop', index };
  }
  if (hang) return;
  yield {
    type: 'message_delta',
    delta: { stop_reason: calls.length ? 'tool_use' : 'end_turn' },
    usage: { output_tokens: 100 },
  };
  yield { type: 'message_stop' };
}

function* chatStream({ thinking, text, calls = [], hang }: Reply) {
  const chunk = (delta, finish_reason = null) => ({
    id: 'chat',
    model: 'test-model',
    choices: [{ index: 0, delta, finish_reason }],
  });
  for (const piece of pieces(thinking)) yield chunk({ reasoning_content: piece });
  for (const piece of pieces(text)) yield chunk({ content: piece });
  for (const [index, { name, input }] of calls.entries()) {
    yield chunk({ tool_calls: [{ index, id: `call_${++callCount}`, function: { name } }] });
    for (const piece of pieces(inputText(input)))
      yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  if (hang) return;
  yield {
    ...chunk({}, calls.length ? 'tool_calls' : 'stop'),
    usage: { prompt_tokens: 1000, completion_tokens: 100 },
  };
  yield '[DONE]';
}

/** A strict Anthropic and Chat Completions server. It gives its `replies` in turn, then `otherwise`. */
export async function startModelServer(...replies: Reply[]) {
  const model = {
    replies,
    /** Turn it off for recordings, whose signatures are the provider's. */
    checksSignatures: true,
    otherwise: (body): Reply => ({ text: `Reply to ${body.messages.length} messages.` }),
    requests: [] as { body; headers; isOpen: boolean }[],
  };
  const { url, close } = await serveOnLoopback(async (request, response) => {
    response
      .setHeader('access-control-allow-origin', '*')
      .setHeader('access-control-allow-headers', 'authorization, *');
    if (request.method === 'OPTIONS') return void response.end();
    if (request.method === 'GET') return void response.writeHead(404).end();
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const record = { body, headers: request.headers, isOpen: true };
    response.on('close', () => (record.isOpen = false));
    model.requests.push(record);

    const isAnthropic = request.url!.split('?')[0] === '/v1/messages';
    const isKnown = isAnthropic || request.url === '/v1/chat/completions';
    const objection = isKnown
      ? (isAnthropic ? anthropicObjection : chatObjection)(body, model.checksSignatures)
      : `no route ${request.url}`;
    const reply: Reply = objection
      ? errorReply(400, objection)
      : (model.replies.shift() ?? model.otherwise(body));
    const type = reply.status ? 'application/json' : 'text/event-stream';
    response
      .writeHead(reply.status ?? 200, { 'content-type': type, ...reply.headers })
      .flushHeaders();
    if (reply.raw !== undefined) return void response.end(reply.raw);
    for (const event of isAnthropic ? anthropicStream(reply) : chatStream(reply)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${inputText(event)}\n\n`);
      if (reply.gapMs && record.isOpen) await setTimeout(reply.gapMs);
    }
    if (!reply.hang) response.end();
  });
  return Object.assign(model, { baseUrl: `${url}/v1`, close });
}

export const errorReply = (status: number, message: string, headers = {}): Reply => ({
  status,
  headers,
  raw: JSON.stringify({ type: 'error', error: { type: 'api_error', message } }),
});
