// A model for the real agents to talk to: Gemini's generateContent and OpenAI's Responses, on loopback.
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from '../../support/loopback.js';

export interface Reply {
  text?: string;
  /** A string is the input of a free-form tool. */
  call?: [name: string, input: object | string];
  /** Leaves the response open after the text. */
  hang?: boolean;
}

export const key = 'the-scripted-key';

function* geminiStream({ text, call, hang }: Reply) {
  const parts = [call ? { functionCall: { name: call[0], args: call[1] } } : { text }];
  const usageMetadata = {
    promptTokenCount: 120_000,
    cachedContentTokenCount: 20_000,
    candidatesTokenCount: 30,
  };
  const candidate = { content: { role: 'model', parts } };
  yield hang
    ? { candidates: [candidate] }
    : { candidates: [{ ...candidate, finishReason: 'STOP' }], usageMetadata };
}

function* responsesStream({ text, call, hang }: Reply, id: string) {
  yield { type: 'response.created', response: { id } };
  let item: object = { type: 'message', id, role: 'assistant', content: [] };
  if (call) {
    const [name, input] = call;
    item =
      typeof input === 'string'
        ? { type: 'custom_tool_call', call_id: id, name, input }
        : { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) };
  } else {
    yield { type: 'response.output_item.added', item };
    yield { type: 'response.output_text.delta', item_id: id, delta: text };
    item = { ...item, content: [{ type: 'output_text', text }] };
  }
  if (hang) return;
  yield { type: 'response.output_item.done', item };
  const usage = {
    input_tokens: 120_000,
    input_tokens_details: { cached_tokens: 20_000 },
    output_tokens: 30,
    total_tokens: 120_030,
  };
  yield { type: 'response.completed', response: { id, usage } };
}

/** Gives its `replies` in turn. What an agent asks on the side, such as a title, takes none. */
export async function startScriptedModel() {
  const model = {
    replies: [] as Reply[],
    requests: [] as { model: string; body; isOpen: boolean }[],
  };
  let count = 0;
  const { url, close } = await serveOnLoopback(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const [, geminiModel, verb] = /\/models\/([^:]+):(\w+)/.exec(request.url!) ?? [];
    const answer = (status: number, value: object) =>
      void response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify(value));

    if (geminiModel && request.headers['x-goog-api-key'] !== key) {
      const message = 'API key not valid. Please pass a valid API key.';
      return answer(400, { error: { code: 400, message, status: 'INVALID_ARGUMENT' } });
    }
    if (verb === 'generateContent') {
      const text = JSON.stringify({ complexity_reasoning: 'Simple.', complexity_score: 1 });
      return answer(200, [...geminiStream({ text })][0]);
    }
    if (!geminiModel && request.url !== '/v1/responses') return answer(404, {});

    let reply: Reply = { text: JSON.stringify({ title: 'A scripted title' }) };
    if (!body.text?.format) {
      const record = { model: geminiModel ?? body.model, body, isOpen: true };
      response.on('close', () => (record.isOpen = false));
      model.requests.push(record);
      reply = model.replies.shift() ?? { text: 'The script has run out.' };
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of geminiModel ? geminiStream(reply) : responsesStream(reply, `id${++count}`))
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    if (!reply.hang) response.end();
  });
  return Object.assign(model, { url, close });
}
