// Remakes the fixtures of ADK, Bedrock, Cohere and Mastra: `npm install`, then
// `node record.mjs FOLDER [NAME…]`, where FOLDER is packages/protocols/src/formats. Each official
// package runs against a script on loopback, and what it yields is written as a route would relay it.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { crc32, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { startModel } from '../rig/model.mjs';

const event = (value) => `data: ${JSON.stringify(value)}\n\n`;

async function relay(items) {
  let text = '';
  for await (const item of await items) text += event(item);
  return text;
}

/** Answers each request with the `[content type, body]` that the script gives for it. */
async function serve(script) {
  const server = createServer(async (request, response) => {
    const [type, body, status = 200] = script(await json(request), request.url);
    response.writeHead(status, { 'content-type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

const whole = (value, status) => ['application/json', JSON.stringify(value), status];

async function adk(bodies) {
  process.env.GOOGLE_GEMINI_BASE_URL = await serve(({ contents, systemInstruction }, url) => {
    const [{ text: prompt }] = contents.at(-1).parts;
    if (prompt === 'Fail') return whole({ error: { code: 400, message: 'No such model.' } }, 400);
    const [name, args] =
      {
        Weather: ['get_weather', { city: 'Oslo' }],
        Book: ['book_table', { guests: 2 }],
        Refund: ['transfer_to_agent', { agentName: 'billing' }],
      }[prompt] ?? [];
    let parts = [{ text: 'It is ' }, { text: 'sunny.' }];
    if (JSON.stringify(systemInstruction).includes('You refund.')) parts = [{ text: 'Refunded.' }];
    else if (name && contents.length === 1) {
      const thought = { text: 'A tool knows.', thought: true };
      parts = [thought, { text: 'Let me ' }, { text: 'check. ' }, { functionCall: { name, args } }];
    }
    const chunk = (some, isLast) => ({
      candidates: [
        { content: { role: 'model', parts: some }, finishReason: isLast ? 'STOP' : undefined },
      ],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: isLast ? 5 : 1 },
      modelVersion: 'scripted',
    });
    if (!url.includes('stream')) return whole(chunk(parts, true));
    const events = parts.map((part) => event(chunk([part], part === parts.at(-1))));
    return ['text/event-stream', events.join('')];
  });
  const { FunctionTool, Gemini, InMemoryRunner, LlmAgent, StreamingMode } =
    await import('@google/adk');
  const model = new Gemini({ model: 'gemini-2.5-flash', apiKey: 'none' });
  const tool = (name, parameters, more) =>
    new FunctionTool({
      name,
      description: name,
      parameters: z.object(parameters),
      execute: () => ({ sky: 'sunny' }),
      ...more,
    });
  const agent = new LlmAgent({
    name: 'desk',
    model,
    tools: [
      tool('get_weather', { city: z.string() }),
      tool('book_table', { guests: z.number() }, { requireConfirmation: true }),
    ],
    subAgents: [new LlmAgent({ name: 'billing', model, instruction: 'You refund.' })],
  });
  const runner = new InMemoryRunner({ agent, appName: 'app' });
  for (const label of ['Weather SSE', 'Weather NONE', 'Book SSE', 'Refund SSE', 'Fail SSE']) {
    const [text, mode] = label.split(' ');
    const { id } = await runner.sessionService.createSession({ appName: 'app', userId: 'u' });
    bodies[label] = await relay(
      runner.runAsync({
        userId: 'u',
        sessionId: id,
        newMessage: { role: 'user', parts: [{ text }] },
        runConfig: { streamingMode: StreamingMode[mode], maxLlmCalls: 4 },
      }),
    );
  }
}

/** One message of AWS's binary event stream. */
function awsMessage([name, payload]) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const fields = { ':message-type': 'event', ':event-type': name };
  const headers = Buffer.concat(
    Object.entries(fields).map(([key, value]) =>
      Buffer.from([key.length, ...Buffer.from(key), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = Buffer.concat([word(16 + headers.length + body.length), word(headers.length)]);
  const message = Buffer.concat([prelude, word(crc32(prelude)), headers, body]);
  return Buffer.concat([message, word(crc32(message))]);
}

async function bedrock(bodies) {
  const toolUse = { toolUseId: 'tooluse_1', name: 'get_weather' };
  const usage = { inputTokens: 6, cacheReadInputTokens: 4, outputTokens: 5, totalTokens: 15 };
  const block = (contentBlockIndex, ...deltas) => [
    ...deltas.map((delta) => ['contentBlockDelta', { contentBlockIndex, delta }]),
    ['contentBlockStop', { contentBlockIndex }],
  ];
  const events = [
    ['messageStart', { role: 'assistant' }],
    ...block(
      0,
      { reasoningContent: { text: 'A tool knows.' } },
      { reasoningContent: { signature: 'c2ln' } },
    ),
    ...block(1, { text: 'Let me ' }, { text: 'check. ' }),
    ['contentBlockStart', { contentBlockIndex: 2, start: { toolUse } }],
    ...block(2, { toolUse: { input: '{"city":' } }, { toolUse: { input: '"Oslo"}' } }),
    ['messageStop', { stopReason: 'tool_use' }],
    ['metadata', { usage, metrics: { latencyMs: 1 } }],
  ];
  const content = [
    { reasoningContent: { reasoningText: { text: 'A tool knows.', signature: 'c2ln' } } },
    { text: 'Let me check. ' },
    { toolUse: { ...toolUse, input: { city: 'Oslo' } } },
  ];
  const endpoint = await serve((_, url) =>
    url.endsWith('stream')
      ? ['application/vnd.amazon.eventstream', Buffer.concat(events.map(awsMessage))]
      : whole({
          output: { message: { role: 'assistant', content } },
          stopReason: 'tool_use',
          usage,
        }),
  );
  const { BedrockRuntime } = await import('@aws-sdk/client-bedrock-runtime');
  const { NodeHttpHandler } = await import('@smithy/node-http-handler');
  const client = new BedrockRuntime({
    endpoint,
    region: 'us-east-1',
    defaultsMode: 'standard',
    credentials: { accessKeyId: 'none', secretAccessKey: 'none' },
    requestHandler: new NodeHttpHandler(),
  });
  const request = {
    modelId: 'scripted',
    messages: [{ role: 'user', content: [{ text: 'Weather' }] }],
  };
  bodies.streamed = await relay((await client.converseStream(request)).stream);
  bodies.whole = JSON.stringify(await client.converse(request));
}

async function cohere(bodies) {
  const call = (args) => ({
    id: 'call_1',
    type: 'function',
    function: { name: 'get_weather', arguments: args },
  });
  const usage = { tokens: { input_tokens: 10, output_tokens: 5 } };
  const document = { id: 'doc', title: 'Forecast', url: 'https://example.com/oslo' };
  const citation = {
    start: 0,
    end: 6,
    text: 'Let me',
    sources: [{ type: 'document', id: 'doc', document }],
  };
  const step = (type, message, index = 0) => ({ type, index, delta: message && { message } });
  const events = [
    { id: 'm1', ...step('message-start', { role: 'assistant' }) },
    step('tool-plan-delta', { tool_plan: 'A tool knows.' }),
    step('content-start', { content: { type: 'text', text: '' } }),
    ...['Let me ', 'check. '].map((text) => step('content-delta', { content: { text } })),
    step('citation-start', { citations: citation }),
    step('citation-end'),
    step('content-end'),
    step('tool-call-start', { tool_calls: call('') }),
    ...['{"city":', '"Oslo"}'].map((text) =>
      step('tool-call-delta', { tool_calls: { function: { arguments: text } } }),
    ),
    step('tool-call-end'),
    { type: 'message-end', delta: { finish_reason: 'TOOL_CALL', usage } },
  ];
  const message = {
    role: 'assistant',
    tool_plan: 'A tool knows.',
    content: [{ type: 'text', text: 'Let me check. ' }],
    citations: [citation],
    tool_calls: [call('{"city":"Oslo"}')],
  };
  // The package renames the fields, so both spellings are kept.
  bodies['streamed as sent'] =
    `${events.map((item) => `event: ${item.type}\n${event(item)}`).join('')}data: [DONE]\n\n`;
  bodies['whole as sent'] = JSON.stringify({
    id: 'm1',
    finish_reason: 'TOOL_CALL',
    message,
    usage,
  });
  const environment = await serve(({ stream }) =>
    stream
      ? ['text/event-stream', bodies['streamed as sent']]
      : ['application/json', bodies['whole as sent']],
  );
  const { CohereClientV2 } = await import('cohere-ai');
  const client = new CohereClientV2({ token: 'none', environment, baseUrl: environment });
  const request = { model: 'scripted', messages: [{ role: 'user', content: 'Weather' }] };
  bodies.streamed = await relay(client.chatStream(request));
  bodies.whole = JSON.stringify(await client.chat(request));
}

async function mastra(bodies) {
  process.env.MASTRA_TELEMETRY_DISABLED = '1';
  const { Agent } = await import('@mastra/core/agent');
  const { createTool } = await import('@mastra/core/tools');
  const { toAISdkFormat } = await import('@mastra/ai-sdk');
  const weather = createTool({
    id: 'get_weather',
    description: 'The weather',
    inputSchema: z.object({ city: z.string() }),
    execute: async () => 'sunny',
  });
  const agent = new Agent({
    name: 'desk',
    instructions: 'Help.',
    model: { id: 'local/scripted', url: (await startModel()).url, apiKey: 'none' },
    tools: { get_weather: weather },
  });
  // These are the options of its `chatRoute`, with reasoning turned on.
  const options = { from: 'agent', sendStart: true, sendFinish: true, sendReasoning: true };
  for (const prompt of ['Weather', 'Fail']) {
    bodies[`Mastra ${prompt}`] = await relay(toAISdkFormat(await agent.stream(prompt), options));
  }
}

const files = {
  adk: [adk, 'adk/recordings.json.gz'],
  bedrock: [bedrock, 'bedrock/recordings.json.gz'],
  cohere: [cohere, 'cohere/recordings.json.gz'],
  mastra: [mastra, 'ai-sdk/recordings.json.gz'],
};

const [folder, ...names] = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(files)) {
  const [record, file] = files[name];
  const bodies = {};
  await record(bodies);
  mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
  writeFileSync(path.join(folder, file), gzipSync(JSON.stringify(bodies)));
}
process.exit(0);
