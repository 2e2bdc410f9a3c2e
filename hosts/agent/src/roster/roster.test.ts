import { describe, it } from 'node:test';
import { expect } from 'chai';
import { emptyConversation } from '#core';
import { memoryStore } from '#hub';
import { memoryWorkspace } from '#patch';
import { errorReply, startModelServer } from '../../../../test/support/model-server.js';
import { refusal, until } from '../../../../test/support/until.js';
import {
  createRoster,
  demoModel,
  demoWelcome,
  parseAgents,
  providerModels,
  sampleProject,
} from '../index.js';
import { chatWith, partsOf, textOf } from '../testing/chat.js';

async function open(
  model,
  { files = sampleProject, conversation = emptyConversation, tools = [], ...options } = {},
) {
  const workspace = memoryWorkspace(files);
  const store = memoryStore();
  const roster = createRoster({
    store,
    workspace: 'here',
    openPlace: () => ({ workspace, tools }),
    model,
    ...options,
  });
  const engine = await roster.createEngine({ id: 's', conversation, journal: undefined });
  return { roster, workspace, ...chatWith(engine) };
}

async function setUp(test, replies, options = {}) {
  const server = await startModelServer(...replies);
  const chat = await open(
    providerModels({ provider: 'anthropic', model: 'usual', baseUrl: server.baseUrl }),
    options,
  );
  test.after(() => (chat.engine.close(), server.close()));
  return { server, ...chat };
}

const call = (name: string, input: unknown) => ({ calls: [{ name, input }] });

describe('named agents', () => {
  it("use their own prompt, model and tools, and the session's model over their own", async (test) => {
    const agents = parseAgents([
      { name: 'first' },
      { name: 'Critic', prompt: 'Carp.', model: 'small', tools: ['READ'], accent: '#0a7' },
    ]);
    const { server, engine, send } = await setUp(test, [], { agents });
    await engine.dispatch({ type: 'session.update', info: { agent: 'critic' } });
    await send('One');
    await engine.dispatch({ type: 'session.update', info: { model: 'large' } });
    await send('Two');
    expect(engine.conversation.info).to.include({ agent: 'Critic', accent: '#0a7' });
    expect(server.requests.map(({ body }) => body.model)).to.deep.equal(['small', 'large']);
    expect(server.requests[0].body.system).to.match(/^Carp/);
    expect(server.requests[0].body.tools.map(({ name }) => name)).to.deep.equal(['read']);
    expect(
      (await refusal(engine.dispatch({ type: 'session.update', info: { agent: 'nobody' } })))
        .message,
    ).to.include('first, Critic');
  });

  const faults = [
    [{ agents: [{ name: 'a', promt: '' }] }, 'agents[0].promt is not a known field'],
    [{ agents: [{ name: 'a' }, {}] }, 'agents[1].name is missing'],
    [{ agents: [{ name: 'a', tools: ['read', 7] }] }, 'agents[0].tools[1]'],
    [{ agents: [{ name: 'a', prices: { input: '3', output: 1 } }] }, 'agents[0].prices.input'],
    [{ agents: [{ name: 'a', accent: 'url(x)' }] }, 'agents[0].accent'],
    [{ agents: [{ name: 'a' }, { name: 'A' }] }, 'agents[1].name'],
    [{ version: 2, agents: [{ name: 'a' }] }, 'version'],
  ];
  for (const [file, message] of faults)
    it(`are refused with "${message}"`, () => expect(() => parseAgents(file)).to.throw(message));
});

describe('a tool of your own', () => {
  const own = (name, output) => ({
    name,
    description: name,
    parameters: { type: 'object' },
    run: () => output,
  });

  it('joins the list, can replace a built-in one, and can be named by an agent', async (test) => {
    const server = await startModelServer({
      calls: ['getWeather', 'read', 'whoami'].map((name) => ({ name, input: {} })),
    });
    test.after(server.close);
    const notes = { readNote: async () => undefined, writeNote: async () => {} };
    const roster = createRoster({
      store: notes,
      workspace: 'here',
      openPlace: () => ({ workspace: memoryWorkspace({}) }),
      model: providerModels({ provider: 'openai', model: 'm', baseUrl: server.baseUrl }),
      agents: parseAgents([{ name: 'scout', tools: ['getWeather', 'read', 'whoami'] }]),
      tools: [
        own('getWeather', 'Rain'),
        own('read', 'Mine'),
        ({ agent }) => own('whoami', agent.name),
      ],
    });
    await roster.checkTools();
    const { send } = chatWith(
      await roster.createEngine({ id: 's', conversation: emptyConversation }),
    );
    expect(partsOf(await send('Go'), 'tool').map(({ output }) => output)).to.deep.equal([
      'Rain',
      'Mine',
      'scout',
    ]);
    expect(server.requests[0].body.tools).to.have.length(3);
  });

  it('is missed by name when an agent lists one that the host lacks', async (test) => {
    const { roster } = await setUp(test, [], {
      agents: parseAgents([{ name: 'a', tools: ['read', 'fly'] }]),
    });
    expect((await refusal(roster.checkTools())).message).to.match(
      /^agents\[0\]\.tools\[1\].*"fly".*read/,
    );
  });
});

describe('the tools', () => {
  it('edit a CRLF file through review, and refuse text that is not unique', async (test) => {
    const edit = (old_text) =>
      call('edit', { path: 'a.txt', old_text, new_text: '$& two\n2', all: null });
    const { start, answer, reply, workspace } = await setUp(test, [edit('o'), edit('one\ntwo')], {
      files: { 'a.txt': 'one\r\ntwo\r\n' },
    });
    await start('Go');
    await answer({ approved: true });
    const [vague, exact] = partsOf(await reply(), 'tool');
    expect(vague.error).to.include('2 times');
    expect(exact.diffs[0].patch).to.include('-one');
    expect(await workspace.read('a.txt')).to.equal('$& two\r\n2\r\n');
  });

  it('apply and undo an envelope through review, and tell the model of one that does not fit', async (test) => {
    const envelope = (old) =>
      `*** Begin Patch\n*** Update File: a\n@@\n-${old}\n+two\n*** Add File: b\n+new\n*** End Patch`;
    const calls = ['none', 'one'].map((old) => call('apply_patch', { input: envelope(old) }));
    const { start, answer, reply, workspace, engine } = await setUp(test, calls, {
      files: { a: 'one\n' },
    });
    const files = () => Promise.all([workspace.read('a'), workspace.read('b')]);
    await start('Go');
    await answer({ approved: true });
    expect(partsOf(await reply(), 'tool')[0].error).to.include('no line "none"');
    expect(await files()).to.eql(['two\n', 'new\n']);
    await engine.dispatch({ type: 'patch.undo', patchId: engine.conversation.patches[0].id });
    expect(await files()).to.eql(['one\n', null]);
  });

  it('read a long file in pieces, and nothing outside the workspace', async (test) => {
    const files = { 'long.txt': 'a line of text\n'.repeat(10_000) };
    const calls = [{ path: 'long.txt' }, { path: 'long.txt', line: 10_000 }, { path: '../up' }].map(
      (input) => ({ name: 'read', input }),
    );
    const [first, last, outside] = partsOf(
      await (await setUp(test, [{ calls }], { files })).send('Go'),
      'tool',
    );
    expect(first.output).to.match(/Read on from line 3334\.\]$/);
    expect([last.output, outside.state]).to.deep.equal(['a line of text\n', 'failed']);
  });

  it('keep a scratchpad for each agent, and show it to the model', async (test) => {
    const { server, send, roster } = await setUp(test, [
      call('mem', { action: 'add', text: 'Tabs, not spaces.' }),
    ]);
    await send('Go');
    await roster.memory('assistant', { action: 'add', text: 'No semicolons.' });
    await send('Again');
    expect(JSON.stringify(server.requests[2].body.messages.at(-1))).to.include('No semicolons.');
    expect(server.requests[2].body.system).to.equal(server.requests[0].body.system);
    expect(await roster.memory('reviewer', { action: 'show' })).to.equal('');
  });

  it('never show a key that they come across', async (test) => {
    const options = {
      files: { '.env': 'KEY=a-long-secret-value' },
      secrets: ['a-long-secret-value'],
    };
    expect(
      partsOf(
        await (await setUp(test, [call('read', { path: '.env' })], options)).send('Go'),
        'tool',
      )[0].output,
    ).to.equal('KEY=[key]');
  });
});

describe('sub-agents', () => {
  it('run in parallel, and Stop reaches each', async (test) => {
    const calls = ['A', 'B'].map((task) => ({ name: 'agent', input: { task } }));
    const working = { text: 'Working', hang: true };
    const { server, engine, start, stop } = await setUp(test, [{ calls }, working, working]);
    await start('Go');
    await until(
      () =>
        partsOf(engine.conversation.live, 'tool').filter((part) => textOf(part) === 'Working')
          .length === 2,
    );
    await stop();
    await until(() => server.requests.every(({ isOpen }) => !isOpen));
    expect(
      partsOf(engine.conversation.messages.at(-1), 'tool').map(({ state }) => state),
    ).to.deep.equal(['interrupted', 'interrupted']);
  });

  it('go three deep and no further, with approvals rising from the bottom', async (test) => {
    const deeper = call('agent', { task: 'Deeper' });
    const { server, start, answer, reply, workspace } = await setUp(test, [
      deeper,
      deeper,
      deeper,
      call('write', { path: 'deep.txt', content: 'x' }),
      { text: 'Bottom.' },
    ]);
    await start('Go');
    await answer({ approved: true });
    const third = [1, 2, 3].reduce((holder) => partsOf(holder, 'tool')[0], await reply());
    expect([
      third.output,
      partsOf(third, 'tool')[0].state,
      await workspace.read('deep.txt'),
    ]).to.deep.equal(['Bottom.', 'done', 'x']);
    expect(
      server.requests
        .slice(0, 4)
        .map(({ body }) => body.tools.some(({ name }) => name === 'agent')),
    ).to.deep.equal([true, true, true, false]);
  });
});

describe('a loop', () => {
  const begin = (more = {}) => ({
    type: 'loop.start',
    number: 1,
    prompt: 'Check',
    intervalMs: 100,
    budget: 2,
    ...more,
  });

  it('runs to its budget, taking an injected message once', async (test) => {
    const { engine } = await setUp(test, []);
    const started = engine.dispatch(begin({ budget: 3 }));
    await Promise.all([started, engine.dispatch({ type: 'loop.inject', text: 'Also this' })]);
    await until(() => engine.conversation.info.loop!.state === 'finished');
    expect(
      engine.conversation.messages.filter(({ role }) => role === 'user').map(textOf),
    ).to.deep.equal(['Check', 'Check\n\nAlso this', 'Check']);
  });

  it('waits after Stop, goes on when resumed, and ends when killed', async (test) => {
    const { server, engine, stop } = await setUp(test, Array(2).fill({ text: 'Busy', hang: true }));
    await engine.dispatch(begin({ budget: 9 }));
    await until(() => server.requests.length === 1);
    await stop();
    expect(engine.conversation.info.loop!.state).to.equal('suspended');
    await engine.dispatch({ type: 'loop.control', action: 'resume' });
    await until(() => server.requests.length === 2);
    await engine.dispatch({ type: 'loop.control', action: 'kill' });
    await until(() => !server.requests[1].isOpen);
    expect(
      (await refusal(engine.dispatch({ type: 'loop.control', action: 'resume' }))).message,
    ).to.include('has ended');
  });

  it('comes back suspended, says why, and keeps all its history', async (test) => {
    const messages = Array.from({ length: 78 }, (_, n) => ({
      id: `m${n}`,
      parentId: n ? `m${n - 1}` : null,
      role: n % 2 ? 'assistant' : 'user',
      parts: [{ type: 'text', id: '0', text: 'x' }],
    }));
    const { type, ...loop } = begin({ budget: 40, iterations: 39, state: 'running', injected: [] });
    const { engine } = await setUp(test, [], {
      conversation: { ...emptyConversation, messages, info: { loop } },
    });
    expect([engine.conversation.info.loop!.state, engine.conversation.run]).to.deep.equal([
      'suspended',
      null,
    ]);
    expect(engine.conversation.info.loop!.problem).to.include('the host stopped');
    await engine.dispatch({ type: 'loop.control', action: 'resume' });
    await until(() => engine.conversation.info.loop!.state === 'finished');
    expect(engine.conversation.messages).to.have.length(80);
    expect(engine.conversation.info.loop).to.not.have.property('problem');
  });

  it('takes no message in its last iteration, and has no more after a crash in it', async (test) => {
    const { engine } = await setUp(test, [{ text: 'Busy', hang: true }]);
    await engine.dispatch(begin({ budget: 1 }));
    const late = await refusal(engine.dispatch({ type: 'loop.inject', text: 'Also' }));
    expect(late.message).to.include('last iteration');
    await engine.dispatch({ type: 'loop.control', action: 'suspend' });
    const after = (await setUp(test, [], { conversation: engine.conversation })).engine;
    await refusal(after.dispatch({ type: 'loop.control', action: 'resume' }));
    expect(after.conversation.info.loop).to.include({ state: 'finished', iterations: 1 });
    expect(after.conversation.info.loop!.problem).to.include('Cut off');
  });

  it('says what failed, and waits after three failures in a row', async (test) => {
    const failure = errorReply(400, 'Not now');
    const replies = [failure, { text: 'Well' }, call('list', {}), failure, failure];
    const { engine } = await setUp(test, replies, { budget: { modelCalls: 1 } });
    await engine.dispatch(begin({ budget: 9 }));
    await until(() => engine.conversation.info.loop!.state === 'suspended');
    expect(engine.conversation.info.loop).to.include({
      iterations: 5,
      problem: 'The last 3 iterations failed: Not now',
    });
  });
});

describe('the demo', () => {
  const demo = () => demoModel({ msPerToken: 0 });

  it('plays every scenario that it offers, with each tool call succeeding', async () => {
    const { engine, send } = await open(demo);
    await engine.dispatch({ type: 'patch.allow-all', allowed: true });
    for (const prompt of demoWelcome({ missingTools: ['exec', 'fetch', 'ask_user'] })
      .suggestions!) {
      const reply = await send(prompt);
      expect(reply.outcome, prompt).to.equal(prompt === 'Fail halfway' ? 'failed' : 'done');
      expect(
        partsOf(reply, 'tool').filter(({ state }) => state !== 'done'),
        prompt,
      ).to.deep.equal([]);
    }
    expect(partsOf(engine.conversation.messages.at(-1), 'notice')[0].topic).to.equal('compaction');
  });

  it('gives any other prompt the tour, whose patch applies every time', async () => {
    const { engine, send, workspace } = await open(demo);
    for (const round of [0, 1]) {
      const reply = await send('What is the weather?');
      expect(textOf(reply)).to.include('scripted');
      expect(reply.parts.map(({ type }) => type)).to.include.members(['thinking', 'tool', 'text']);
      await engine.dispatch({
        type: 'patch.apply',
        patchId: engine.conversation.patches[round].id,
      });
    }
    expect(engine.conversation.patches.map(({ status }) => status)).to.deep.equal([
      'applied',
      'applied',
    ]);
    expect(await workspace.read('src/bill.js')).to.include('spare');
  });
});
