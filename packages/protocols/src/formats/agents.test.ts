import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createAcpReader } from '#sources';
import { acpUpdate, samples } from '../testing/samples.js';
import { named, ndjson, read, sse } from '../testing/streams.js';

const textsOf = (tool) => tool.parts.flatMap((part) => part.text ?? []);

describe('the AI SDK stream', () => {
  const say = (id, delta) => [
    { type: 'text-start', id },
    { type: 'text-delta', id, delta },
  ];

  it('discards a step that is reset, and replaces data with the same id', async () => {
    const reply = await read([
      { type: 'start-step' },
      ...say('0', 'Kept'),
      { type: 'data-progress', id: 'p', data: 1 },
      { type: 'data-progress', id: 'p', data: 2 },
      { type: 'data-toast', data: 3, transient: true },
      { type: 'start-step' },
      ...say('0', 'Dropped'),
      { type: 'reset-step' },
      { type: 'finish', messageMetadata: { model: 'm', usage: { outputTokens: 4 } } },
    ]);
    expect(reply).to.deep.include({ text: 'Kept', model: 'm', usage: { outputTokens: 4 } });
    expect(reply.of('custom').map(({ data }) => data)).to.deep.equal([2]);
  });

  it('is interrupted by an abort', async () => {
    const reply = await read(sse(...say('0', 'Half'), { type: 'abort' }, '[DONE]'));
    expect(reply).to.include({ text: 'Half', outcome: 'interrupted' });
  });

  it('puts a steering message between two halves of the reply', async () => {
    const steering = { type: 'steering-message', id: 'u', parts: [{ type: 'text', text: 'Wait' }] };
    const { conversation } = await read([
      ...say('0', 'A'),
      steering,
      ...say('1', 'B'),
      { type: 'finish' },
    ]);
    expect(conversation.messages.map(({ parts }) => parts[0].text)).to.deep.equal([
      'A',
      'Wait',
      'B',
    ]);
  });
});

describe('AG-UI', () => {
  const run = (...events) => read([{ type: 'RUN_STARTED' }, ...events, { type: 'RUN_FINISHED' }]);

  it('patches shared state and activities', async () => {
    const reply = await run(
      { type: 'STATE_SNAPSHOT', snapshot: { list: [1, 3], 'a/b': 1 } },
      {
        type: 'STATE_DELTA',
        delta: [
          { op: 'add', path: '/list/1', value: 2 },
          { op: 'move', from: '/a~1b', path: '/list/-' },
          { op: 'remove', path: '/list/0' },
        ],
      },
      { type: 'STATE_DELTA', delta: [{ op: 'test', path: '/list/0', value: 9 }] },
      { type: 'ACTIVITY_SNAPSHOT', messageId: 'a', activityType: 'search', content: { n: 1 } },
      {
        type: 'ACTIVITY_DELTA',
        messageId: 'a',
        activityType: 'search',
        patch: [{ op: 'add', path: '/m', value: 2 }],
      },
    );
    expect(reply.conversation.info.state).to.deep.equal({ list: [2, 3, 1] });
    expect(reply.diagnostics).to.have.length(1);
    expect(JSON.stringify(reply.of('custom').map(({ data }) => data))).to.equal('[{"n":1,"m":2}]');
  });

  it('nests a sub-agent under its own row', async () => {
    const reply = await run(
      { type: 'SUBAGENT_STARTED', subagentRunId: 's', name: 'researcher' },
      { type: 'TEXT_MESSAGE_CHUNK', subagentRunId: 's', messageId: 'a', delta: 'Inner' },
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'b', delta: 'Outer' },
      { type: 'SUBAGENT_FINISHED', subagentRunId: 's', result: 'Found' },
    );
    const [row] = reply.of('tool');
    expect([reply.text, textsOf(row), row.output]).to.deep.equal(['Outer', ['Inner'], 'Found']);
  });

  it('takes a reply from a snapshot only when none streamed', async () => {
    const messages = [
      { id: '0', role: 'assistant', content: 'Old' },
      { id: '1', role: 'user', content: 'Hi' },
      { id: '2', role: 'assistant', content: 'New' },
    ];
    const snapshot = { type: 'MESSAGES_SNAPSHOT', messages };
    expect((await run(snapshot)).text).to.equal('New');
    expect(
      (await run({ type: 'TEXT_MESSAGE_CHUNK', messageId: 'x', delta: 'New' }, snapshot)).text,
    ).to.equal('New');
  });
});

describe('ACP', () => {
  const end = (stopReason) => ({ jsonrpc: '2.0', id: 1, result: { stopReason } });
  const diff = { type: 'diff', path: 'a.ts', newText: 'x' };
  const permission = {
    sessionId: 's',
    toolCall: { toolCallId: 't' },
    options: [{ optionId: 'no', name: 'Skip', kind: 'reject_once' }],
  };
  const call = acpUpdate('tool_call', {
    toolCallId: 't',
    title: 'Edit a.ts',
    kind: 'edit',
    content: [diff],
  });

  it('keeps what an update leaves out, and carries plans and session facts', async () => {
    const reply = await read([
      call,
      acpUpdate('tool_call_update', {
        toolCallId: 't',
        title: null,
        status: 'completed',
        rawOutput: 'ok',
      }),
      acpUpdate('plan', { entries: [{ content: 'Test', status: 'in_progress' }] }),
      acpUpdate('usage_update', { used: 5, size: 10, cost: { amount: 1, currency: 'EUR' } }),
      acpUpdate('usage_update', { used: 6, size: 10, cost: { amount: 3, currency: 'EUR' } }),
      end('max_tokens'),
    ]);
    const diffs = [{ path: 'a.ts', before: null, after: 'x' }];
    expect(reply.of('tool')[0]).to.deep.include({
      title: 'Edit a.ts',
      state: 'done',
      output: 'ok',
      diffs,
    });
    expect(reply.of('plan')[0].entries).to.deep.equal([{ text: 'Test', status: 'in-progress' }]);
    expect(reply.conversation.info.context).to.deep.equal({ used: 6, size: 10 });
    expect([reply.usage.cost.amount, reply.finishReason]).to.deep.equal([3, 'length']);
  });

  it('follows a permission request and its answer in a transcript', async () => {
    const reply = await read([
      call,
      { jsonrpc: '2.0', id: 1, method: 'session/request_permission', params: permission },
      { jsonrpc: '2.0', id: 1, result: { outcome: { outcome: 'selected', optionId: 'no' } } },
      end('cancelled'),
    ]);
    expect([reply.of('tool')[0].state, reply.outcome]).to.deep.equal(['denied', 'interrupted']);
  });

  it('fails on a JSON-RPC error', async () => {
    const { error } = await read([
      call,
      { jsonrpc: '2.0', id: 1, error: { code: -32000, message: 'Sign in' } },
    ]);
    expect(error.message).to.equal('Sign in');
  });

  it("routes a sub-agent's session under its row", async () => {
    const reply = await read([
      acpUpdate('subagent_update', { sessionId: 'child', title: 'Search' }),
      acpUpdate('agent_message_chunk', { content: { type: 'text', text: 'Inner' } }, 'child'),
      end('end_turn'),
    ]);
    expect([reply.text, textsOf(reply.of('tool')[0])]).to.deep.equal(['', ['Inner']]);
  });

  it('can be read update by update', () => {
    const diagnostics = [];
    const reader = createAcpReader(({ code }) => diagnostics.push(code));
    expect(reader.update(call.params).map(({ type }) => type)).to.deep.equal([
      'tool.start',
      'tool.ready',
    ]);
    const { ask } = reader.permission('ask', permission);
    expect(ask).to.deep.include({
      callId: 't',
      title: 'Edit a.ts',
      options: [{ id: 'no', kind: 'reject-once', label: 'Skip' }],
    });
    expect(reader.update({ sessionUpdate: 'novel' })).to.deep.equal([]);
    expect(diagnostics).to.deep.equal(['unknown-event']);
    expect(reader.stop('cancelled')).to.deep.equal([{ type: 'run.ended', outcome: 'interrupted' }]);
  });
});

describe('tinyagent', () => {
  it('reads a message with no updates, its tool, and an error that only the end reveals', async () => {
    const content = [
      null,
      { type: 'text', text: 'Hi' },
      { type: 'tool_call', id: 't', name: 'f', arguments: {} },
    ];
    const reply = await read([
      { type: 'agent_start' },
      {
        type: 'message_end',
        message: { role: 'assistant', content, usage: { input: 1, cache_read: 2 } },
      },
      { type: 'tool_execution_start', tool_call_id: 't', tool_name: 'f', args: {} },
      {
        type: 'tool_execution_end',
        tool_call_id: 't',
        is_error: true,
        result: { content: [{ type: 'text', text: 'Bad' }] },
      },
      {
        type: 'agent_end',
        messages: [{ role: 'assistant', stop_reason: 'error', error_message: 'Boom' }],
      },
    ]);
    expect(reply.of('tool').map(({ error }) => error)).to.deep.equal(['Bad']);
    expect([reply.text, reply.error.message, reply.usage.inputTokens]).to.deep.equal([
      'Hi',
      'Boom',
      3,
    ]);
  });
});

describe('Claude Code', () => {
  const line = (type, block, parent_tool_use_id = null) => ({
    type,
    parent_tool_use_id,
    message: { id: `m-${parent_tool_use_id}`, role: type, content: [block] },
  });

  it('counts usage once when content comes twice', async () => {
    expect((await read(samples['claude-code'])).usage).to.deep.equal({ outputTokens: 9 });
  });

  it('nests sub-agents, and fails on is_error even with the subtype success', async () => {
    const reply = await read([
      line('assistant', { type: 'tool_use', id: 't', name: 'Task', input: {} }),
      line('assistant', { type: 'text', text: 'Inner' }, 't'),
      line('user', { type: 'tool_result', tool_use_id: 't', content: 'Found' }),
      { type: 'result', subtype: 'success', is_error: true, result: 'Invalid API key' },
    ]);
    const [task] = reply.of('tool');
    expect([textsOf(task), task.output, reply.error.message]).to.deep.equal([
      ['Inner'],
      'Found',
      'Invalid API key',
    ]);
  });
});

describe('Codex', () => {
  const command = (type, fields) => ({
    type,
    item: { id: 'c', type: 'command_execution', command: 'ls', ...fields },
  });

  it('streams the growth of a snapshot, and survives an error that is retried', async () => {
    const reply = await read([
      { type: 'turn.started' },
      { type: 'error', message: 'Reconnecting' },
      command('item.started', { aggregated_output: 'a' }),
      command('item.updated', { aggregated_output: 'ab' }),
      command('item.completed', { aggregated_output: 'abc', exit_code: 2, status: 'failed' }),
      { type: 'turn.completed' },
    ]);
    expect(reply.of('tool')[0]).to.include({ liveOutput: 'ab', output: 'abc', state: 'failed' });
    expect([reply.outcome, reply.of('notice')[0].text]).to.deep.equal(['done', 'Reconnecting']);
  });

  it('fails on an error that nothing follows, past what the program printed first', async () => {
    const body = `Reading prompt from stdin...\n${ndjson({ type: 'error', message: 'Boom' })}`;
    expect((await read(body, { format: 'codex' })).error.message).to.equal('Boom');
  });
});

describe('Arbiter', () => {
  it('sorts interleaved streams, and does not repeat the final content', async () => {
    const reply = await read(
      named(
        ['request_received', { request_id: 'r' }],
        ['stream_start', { stream_id: 0, depth: 0, agent: 'index' }],
        ['stream_start', { stream_id: 1, depth: 1, agent: 'scout' }],
        ['text', { stream_id: 1, delta: 'Inner' }],
        ['tool_call', { stream_id: 0, tool: 'fetch', ok: false }],
        ['error', { message: 'Slow' }],
        ['stream_end', { stream_id: 1, ok: true }],
        ['text', { stream_id: 0, delta: 'Outer' }],
        ['file', { path: 'a.txt', content: 'é' }],
        ['done', { ok: true, content: 'Outer' }],
      ),
    );
    const [scout, fetch] = reply.of('tool');
    expect([reply.text, reply.outcome, textsOf(scout), scout.state, fetch.state]).to.deep.equal([
      'Outer',
      'done',
      ['Inner'],
      'done',
      'failed',
    ]);
    expect(await (await globalThis.fetch(reply.of('file')[0].url)).text()).to.equal('é');
  });
});

describe('our own events', () => {
  it('may come bare, numbered, repeated and with a run id of their own', async () => {
    const delta = (seq, text) => ({
      type: 'message.delta',
      kind: 'text',
      delta: text,
      runId: 'r',
      epoch: 1,
      seq,
    });
    const reply = await read(ndjson(delta(1, 'a'), delta(1, 'a'), delta(2, null), delta(3, 'b')));
    expect([reply.text, reply.outcome]).to.deep.equal(['ab', 'done']);
    expect(reply.diagnostics[0]).to.include({ code: 'malformed-event', line: 3 });
  });
});
