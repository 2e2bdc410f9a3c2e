// A provider on loopback: it applies its `dialects` entry, and streams replies as the real one does.
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from './loopback.js';
import { dialects, hash, sealOf, signatureAt, tokensIn } from './provider-rules.js';

export const goodKey = 'sk-loopback-Qm7Zt2Lw9Xc4Vb8Nr5Hy3Jd6';

export interface Turn {
  thinking?: string;
  text?: string;
  calls?: { name: string; input: unknown }[];
  /** Anthropic's stop reason, if it is not the usual one. */
  stop?: 'refusal' | 'max_tokens';
  /** After the content: stay open, break the connection, or send an error event. */
  then?: 'hang' | 'reset' | 'overload';
  /** In place of a stream: break the connection, never answer, or give this response. */
  instead?: 'reset' | 'hang' | { status: number; body?: unknown; headers?: object };
}

const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

/** Anthropic's cache: it reads the longest start that was written, at most 20 blocks back. */
function cachedUsage(cache: Set<string>, body) {
  const blocks = body.messages.flatMap(({ role, content }) =>
    content.map((block) => [role, block]),
  );
  const starts = [
    {
      key: hash([body.model, body.thinking, body.tools, body.system]),
      size: tokensIn([body.tools, body.system]),
    },
  ];
  for (const block of blocks)
    starts.push({
      key: hash([starts.at(-1).key, block]),
      size: starts.at(-1).size + tokensIn(block),
    });
  const { key, size } = starts.at(-1);
  if (!body.cache_control || size < 1024) return { input_tokens: size };
  const read = starts.slice(-20).findLast((start) => cache.has(start.key))?.size ?? 0;
  cache.add(key);
  return {
    input_tokens: 0,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: size - read,
  };
}

function* anthropicEvents({ thinking, text, calls = [], stop, then }: Turn, body, { id, cache }) {
  yield {
    type: 'message_start',
    message: { id, model: body.model, usage: cachedUsage(cache, body) },
  };
  const deltas = (type, field, whole) => halves(whole).map((half) => ({ type, [field]: half }));
  const signature = signatureAt(body, body.messages.length, thinking);
  const blocks = [
    thinking && [
      { type: 'thinking', thinking: '' },
      [...deltas('thinking_delta', 'thinking', thinking), { type: 'signature_delta', signature }],
    ],
    text && [{ type: 'text', text: '' }, deltas('text_delta', 'text', text)],
    ...calls.map(({ name, input }, at) => [
      { type: 'tool_use', id: `toolu_${id}_${at}`, name, input: {} },
      deltas('input_json_delta', 'partial_json', JSON.stringify(input)),
    ]),
  ].filter(Boolean);
  for (const [index, [content_block, pieces]] of blocks.entries()) {
    yield { type: 'content_block_start', index, content_block };
    for (const delta of pieces) yield { type: 'content_block_delta', index, delta };
    if (!then || index < blocks.length - 1) yield { type: 'content_block_stop', index };
  }
  if (then === 'overload')
    yield { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  if (then) return;
  const stop_details =
    stop === 'refusal' ? { type: 'refusal', explanation: 'This could do harm.' } : null;
  const stop_reason = stop ?? (calls.length > 0 ? 'tool_use' : 'end_turn');
  yield {
    type: 'message_delta',
    delta: { stop_reason, stop_details },
    usage: { output_tokens: 50 },
  };
  yield { type: 'message_stop' };
}

function* responsesEvents({ thinking, text, calls = [], stop, then }: Turn, body, { id, size }) {
  yield { type: 'response.created', response: { id, model: body.model } };
  const reasons = thinking && body.model !== 'plain';
  const idOf = (kind) => `${kind}_${id}${reasons ? '_reasoned' : ''}`;
  const encrypted_content = body.include && sealOf(body.model, idOf('rs'));
  const items = [
    reasons && {
      type: 'reasoning',
      id: idOf('rs'),
      encrypted_content,
      summary: halves(thinking).map((half) => ({ type: 'summary_text', text: half })),
    },
    text && {
      type: 'message',
      id: idOf('msg'),
      role: 'assistant',
      phase: calls.length > 0 ? 'commentary' : 'final_answer',
      content: [{ type: 'output_text', text }],
    },
    ...calls.map(({ name, input }, at) => ({
      type: 'function_call',
      id: idOf(`fc${at}`),
      call_id: `call_${id}_${at}`,
      name,
      arguments: JSON.stringify(input),
    })),
  ].filter(Boolean);
  for (const [output_index, item] of items.entries()) {
    const { type, id, name, call_id } = item;
    yield { type: 'response.output_item.added', output_index, item: { type, id, name, call_id } };
    if (type === 'message') yield { type: 'response.output_text.delta', output_index, delta: text };
    if (!then || output_index < items.length - 1)
      yield { type: 'response.output_item.done', output_index, item };
  }
  if (then === 'overload')
    yield {
      type: 'response.failed',
      response: { error: { code: 'server_error', message: 'Overloaded' } },
    };
  if (then) return;
  const incomplete_details = stop && {
    reason: stop === 'refusal' ? 'content_filter' : 'max_output_tokens',
  };
  const response = { id, incomplete_details, usage: { input_tokens: size, output_tokens: 50 } };
  yield { type: stop ? 'response.incomplete' : 'response.completed', response };
}

function* chatEvents(
  { thinking, text, calls = [], stop, then }: Turn,
  { model },
  { id, size, dialect },
) {
  const chunk = (delta, finish_reason = null) => ({
    id,
    model,
    choices: [{ index: 0, delta, finish_reason }],
  });
  yield chunk({ role: 'assistant' });
  if (thinking)
    yield chunk({
      [/ollama|openrouter/.test(dialect) ? 'reasoning' : 'reasoning_content']: thinking,
    });
  for (const content of text ? halves(text) : []) yield chunk({ content });
  for (const [index, { name, input }] of calls.entries()) {
    const extra_content =
      dialect === 'gemini' && index === 0 ? { google: { thought_signature: hash(id) } } : undefined;
    yield chunk({
      tool_calls: [
        {
          index,
          id: `call_${id}_${index}`,
          extra_content,
          function: { name, arguments: JSON.stringify(input) },
        },
      ],
    });
  }
  if (then === 'overload') yield { error: { code: 502, message: 'Overloaded' } };
  if (then) return;
  const reason =
    { refusal: 'content_filter', max_tokens: 'length' }[stop] ??
    (calls.length > 0 ? 'tool_calls' : 'stop');
  yield { ...chunk({}, reason), usage: { prompt_tokens: size, completion_tokens: 50 } };
  yield '[DONE]';
}

/** It plays its `turns` for the requests that it accepts, and then answers "Fine.". */
export async function startProvider(dialect: keyof typeof dialects, ...turns: Turn[]) {
  const { provider, path, rules, wrongKey, unknownModel, overflow } = dialects[dialect];
  const eventsOf = { messages: anthropicEvents, responses: responsesEvents }[path] ?? chatEvents;
  const cache = new Set<string>();
  const state = {
    turns,
    window: 100_000,
    models: ['large', 'small', 'plain'],
    requests: [] as { body; isRefused: boolean }[],
  };

  const { url, port, close } = await serveOnLoopback(async (request, response) => {
    const answer = ({ status, body = undefined, headers = {} }) =>
      void response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    response
      .setHeader('access-control-allow-origin', '*')
      .setHeader('access-control-allow-headers', 'authorization, *');
    if (request.method === 'OPTIONS') return void response.end();
    const key =
      dialect === 'anthropic'
        ? request.headers['x-api-key']
        : request.headers.authorization?.replace('Bearer ', '');
    if (key !== goodKey && wrongKey(key)) return answer(wrongKey(key));
    if (request.url === '/v1/models') {
      const data = ['text-embedding-3', ...state.models].map((id) => ({
        id: dialect === 'gemini' && id.startsWith('gem') ? `models/${id}` : id,
        ...(dialect === 'anthropic' && { max_input_tokens: 200_000 }),
      }));
      return answer({ status: 200, body: { data } });
    }
    if (request.url !== `/v1/${path}`) return answer({ status: 404 });
    const body = await json(request).catch(() => undefined);
    if (!body) return;

    const size = tokensIn(body);
    const refusal = state.models.includes(body.model)
      ? rules(body) || (size > state.window && overflow(size, state.window))
      : unknownModel(body.model);
    const id = String(state.requests.push({ body, isRefused: Boolean(refusal) }));
    if (refusal) return answer(refusal);
    const isSummary = /Summarise this conversation/.test(
      JSON.stringify(body.system ?? body.instructions ?? body.messages?.[0]),
    );
    const turn = isSummary
      ? { text: 'The gist.' }
      : (state.turns.shift() ?? { thinking: 'Easy.', text: 'Fine.' });
    if (turn.instead === 'hang') return;
    if (turn.instead === 'reset') return void request.socket.resetAndDestroy();
    if (turn.instead) return answer(turn.instead);

    const events = eventsOf(turn, body, { id, cache, dialect, size: Math.min(size, state.window) });
    const lines = Array.from(
      events,
      (event) => `data: ${event === '[DONE]' ? event : JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(lines.join(''), () => {
      if (turn.then === 'reset') response.destroy();
      else if (turn.then !== 'hang') response.end();
    });
  });

  const baseUrl = `${url}/v1`;
  return Object.assign(state, {
    port,
    close,
    options: { provider, model: 'large', baseUrl, apiKey: goodKey },
    /** One request's body as text; by default, the last one's. */
    sent: (index = -1) => JSON.stringify(state.requests.at(index)?.body),
    refusals: () => state.requests.filter(({ isRefused }) => isRefused).length,
  });
}
