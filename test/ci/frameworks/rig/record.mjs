// Remakes the frameworks' fixtures: `npm install`, then `node record.mjs FOLDER [PROTOCOL…]`, where
// FOLDER is packages/protocols/src/formats. Each protocol's bodies go in one gzipped JSON object.
// PYTHON names an interpreter that has langgraph and langchain-openai, or openai-agents.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { startModel } from './model.mjs';

const model = await startModel();
Object.assign(process.env, {
  MODEL_URL: model.url,
  LANGSMITH_TRACING: 'false',
  LOG_LEVEL: 'error',
});

const textOf = (stream) => new Response(stream).text();
const post = async (url, body, headers) => {
  const init = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
  return (await fetch(url, { ...init, body: JSON.stringify(body) })).text();
};
async function ndjson(stream) {
  let text = '';
  for await (const item of await stream) text += `${JSON.stringify(item)}\n`;
  return text;
}

/** Each thread has an earlier turn, which must not be read as the answer. */
const thread = (content) => ({
  messages: [
    { role: 'user', content: 'Earlier prompt' },
    { role: 'assistant', content: 'Earlier answer' },
    { role: 'user', content },
  ],
});
const encoding = 'text/event-stream';

const recorders = {
  async langgraph(bodies) {
    const graphs = await import('./graphs.mjs');
    const { MemorySaver } = await import('@langchain/langgraph');
    const server = await (await import('./langgraph-server.mjs')).startLangGraph();
    const mixed = ['messages', 'updates', 'values', 'custom'];
    const runs = [
      ...['messages', 'updates', 'values', 'custom'].map((mode) => ['agent', 'Weather', mode]),
      ...['Weather', 'Broken', 'Book', 'Research', 'Fail'].map((prompt) => [
        'agent',
        prompt,
        mixed,
      ]),
      ...['messages', 'updates', 'values', mixed].map((mode) => ['team', 'Hi', mode]),
      ['wrapped', 'Weather', mixed],
      ['reviewed', 'Book', mixed],
    ];
    for (const [name, prompt, streamMode] of runs) {
      const label = `${name} ${prompt} ${streamMode === mixed ? 'mixed' : streamMode}`;
      const subgraphs = streamMode === mixed || name !== 'agent';
      const stream = (options) => {
        const graph = graphs[name].withConfig({ configurable: { thread_id: randomUUID() } });
        graph.checkpointer = new MemorySaver();
        return graph.stream(thread(prompt), { streamMode, subgraphs, ...options });
      };
      bodies[`${label} sse`] = await textOf(await stream({ encoding }));
      // A bare custom item is the application's own JSON, and nothing marks it as LangGraph's.
      if (prompt !== 'Fail' && streamMode !== 'custom')
        bodies[`${label} ndjson`] = await ndjson(stream());
      const serve = (modes) =>
        post(`${server.url}/threads/${randomUUID()}/runs/stream`, {
          assistant_id: name,
          input: thread(prompt),
          stream_mode: modes,
          stream_subgraphs: subgraphs,
          if_not_exists: 'create',
        });
      const tuples = [streamMode].flat().map((mode) => mode.replace('messages', 'messages-tuple'));
      bodies[`${label} server`] = await serve(tuples);
      if (label === 'agent Weather messages') {
        bodies['agent Weather partial server'] = await serve(['messages']);
        bodies['agent Weather events server'] = await serve(['events']);
        bodies['agent Weather all server'] = await serve([
          'messages',
          'messages-tuple',
          'values',
          'updates',
          'events',
          'debug',
          'tasks',
          'tools',
        ]);
      }
    }
    for (const prompt of ['Research', 'Book', 'Fail']) {
      const stream = (options) => {
        const configurable = { thread_id: randomUUID() };
        graphs.agent.checkpointer = new MemorySaver();
        return graphs.agent.streamEvents(thread(prompt), {
          version: 'v3',
          configurable,
          ...options,
        });
      };
      bodies[`agent ${prompt} v3 sse`] = await textOf(await stream({ encoding }));
      if (prompt !== 'Fail') bodies[`agent ${prompt} v3 ndjson`] = await ndjson(stream());
    }
    await server.close();
  },

  async langchain(bodies) {
    const { agent, team, model: chat } = await import('./graphs.mjs');
    const { StringOutputParser } = await import('@langchain/core/output_parsers');
    const { ChatPromptTemplate } = await import('@langchain/core/prompts');
    const version = 'v2';
    for (const prompt of ['Weather', 'Broken', 'Research']) {
      bodies[`events ${prompt} ndjson`] = await ndjson(
        agent.streamEvents(thread(prompt), { version }),
      );
    }
    bodies['events Weather sse'] = await textOf(
      agent.streamEvents(thread('Weather'), {
        version,
        encoding,
        streamMode: ['updates'],
        subgraphs: true,
      }),
    );
    bodies['events team ndjson'] = await ndjson(team.streamEvents(thread('Hi'), { version }));
    const prompt = ChatPromptTemplate.fromMessages([['user', '{question}']]);
    const chain = prompt.pipe(chat).pipe(new StringOutputParser());
    bodies['events chain sse'] = await textOf(
      chain.streamEvents({ question: 'Hi' }, { version, encoding }),
    );
    bodies['chunks ndjson'] = await ndjson(chat.stream('Weather'));
    bodies['whole json'] = JSON.stringify(await chat.invoke('Weather'));
  },

  async 'openai-agents'(bodies) {
    const { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } =
      await import('@openai/agents');
    const { z } = await import('zod');
    setTracingDisabled(true);
    const modelProvider = new OpenAIProvider({
      apiKey: 'none',
      baseURL: model.url,
      useResponses: false,
    });
    const tools = [
      tool({
        name: 'get_weather',
        description: 'Weather',
        parameters: z.object({ city: z.string() }),
        execute: () => '18 °C',
      }),
      tool({
        name: 'book_table',
        description: 'Book',
        parameters: z.object({ guests: z.number() }),
        needsApproval: true,
        execute: () => 'booked',
      }),
    ];
    const handoffs = [new Agent({ name: 'Billing', model: 'scripted' })];
    const agent = new Agent({ name: 'Triage', model: 'scripted', tools, handoffs });
    for (const prompt of ['Weather', 'Refund', 'Book']) {
      bodies[prompt] = await ndjson(
        new Runner({ modelProvider }).run(agent, prompt, { stream: true }),
      );
    }
  },

  async a2a(bodies) {
    const { url, close } = await (await import('./a2a-server.mjs')).startA2a();
    const dialects = [
      [
        '0.3',
        'message/stream',
        'message/send',
        { kind: 'message', role: 'user' },
        { kind: 'text' },
      ],
      ['1.0', 'SendStreamingMessage', 'SendMessage', { role: 'ROLE_USER' }, {}],
    ];
    for (const [version, streamed, whole, fields, part] of dialects) {
      const call = (route, method, text) => {
        const message = { ...fields, messageId: randomUUID(), parts: [{ ...part, text }] };
        const body = { jsonrpc: '2.0', id: 1, method, params: { message } };
        return post(url + route, body, { 'a2a-version': version });
      };
      for (const text of ['Hi', 'Weather', 'Book', 'Fail']) {
        bodies[`${version} ${text} streamed`] = await call(`/${version}`, streamed, text);
        bodies[`${version} ${text} whole`] = await call(`/${version}`, whole, text);
      }
      bodies[`${version} wrong method`] = await call(
        `/${version}`,
        version === '0.3' ? 'SendStreamingMessage' : 'message/stream',
        'Hi',
      );
      bodies[`${version} cannot stream`] = await call(`/whole/${version}`, streamed, 'Hi');
    }
    close();
  },
};

const [folder, ...chosen] = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(recorders)) {
  const bodies = {};
  await recorders[name](bodies);
  if (name !== 'a2a') {
    const python = process.env.PYTHON ?? 'python3';
    const script = name === 'openai-agents' ? 'record_agents.py' : 'record_graphs.py';
    const options = { cwd: import.meta.dirname, maxBuffer: Infinity };
    const { stdout } = await promisify(execFile)(python, ['-B', script, name], options);
    Object.assign(bodies, JSON.parse(stdout));
  }
  mkdirSync(path.join(folder, name), { recursive: true });
  writeFileSync(path.join(folder, name, 'recordings.json.gz'), gzipSync(JSON.stringify(bodies)));
}
// LangGraph's workers never stop by themselves.
process.exit();
