import { describe, it } from 'node:test';
import { expect } from 'chai';
import { memoryWorkspace } from '#patch';
import { errorReply, startModelServer } from '../../../../test/support/model-server.js';
import { until } from '../../../../test/support/until.js';
import {
  anthropicModel,
  createAgent,
  openaiModel,
  readingTools,
  withCommandLines,
} from '../index.js';
import { retryDelay } from '../models/failures.js';
import { chatWith, partsOf, textOf } from '../testing/chat.js';

const apiKey = 'key-for-the-loopback-server';
const files = { 'notes.txt': 'alpha\r\nbeta\r\n' };
const read = { name: 'read', input: { path: 'notes.txt' } };
const tool = (name, run, more = {}) => ({
  name,
  description: name,
  parameters: { type: 'object' },
  run,
  ...more,
});
const sent = (server, index = -1) => JSON.stringify(server.requests.at(index).body);

async function setUp(test, client, replies, options = {}) {
  const server = await startModelServer(...replies);
  test.after(server.close);
  const model = client({ model: 'test-model', baseUrl: `${server.baseUrl}/`, apiKey });
  const tools = [...readingTools(memoryWorkspace(files)), ...(options.tools ?? [])];
  const agent = createAgent({
    ...options,
    tools,
    model: options.commands ? withCommandLines(model, tools) : model,
  });
  return { server, ...chatWith(agent) };
}

for (const client of [anthropicModel, openaiModel]) {
  describe(`the agent on ${client.name}`, () => {
    it('runs tools and sends their results back, in a history that the API accepts', async (test) => {
      const replies = [
        { thinking: 'I should look.', calls: [read, { name: 'search', input: { query: 'BETA' } }] },
        { text: 'Two lines.' },
      ];
      const { server, send } = await setUp(test, client, replies, {
        prompt: 'Be brief.',
        prices: { input: 3, output: 15 },
      });
      const reply = await send('What is in it?');
      expect(partsOf(reply, 'tool').map(({ output, kind }) => [kind, output])).to.deep.equal([
        ['read', 'alpha\nbeta\n'],
        ['search', 'notes.txt:2: beta'],
      ]);
      expect([reply.outcome, textOf(reply), reply.usage!.cost!.amount]).to.deep.equal([
        'done',
        'Two lines.',
        0.009,
      ]);
      expect(sent(server))
        .to.include('I should look.')
        .and.include('notes.txt:2')
        .and.include('Be brief.');
      expect(Object.values(server.requests[0].headers).join()).to.include(apiKey);
      expect((await send('And now?')).outcome).to.equal('done');
    });

    it('tells the model about a call that is unknown, cut off or wrong', async (test) => {
      const calls = [
        { name: 'fly', input: {} },
        { name: 'read', input: '{"path": "no' },
        { name: 'read', input: { path: 7 } },
      ];
      const { server, send } = await setUp(test, client, [{ calls }]);
      expect((await send('Go')).outcome).to.equal('done');
      expect(sent(server))
        .to.include('There is no tool')
        .and.include('not valid JSON')
        .and.include('wrong at');
    });

    it("closes the model's connection on Stop, and can go on from there", async (test) => {
      const { server, engine, start, stop, send } = await setUp(test, client, [
        { thinking: 'Unsigned so far', hang: true },
      ]);
      await start('Go');
      await until(() => partsOf(engine.conversation.live, 'thinking').length);
      await stop();
      await until(() => !server.requests[0].isOpen);
      expect((await send('Again')).outcome).to.equal('done');
    });

    it('hides a result that comes after Stop from the next turn', async (test) => {
      let finish;
      const slow = tool('slow', () => new Promise((resolve) => (finish = resolve)));
      const { server, start, stop, send } = await setUp(
        test,
        client,
        [{ calls: [{ name: 'slow', input: {} }, read] }],
        { tools: [slow] },
      );
      await start('Go');
      await until(() => finish);
      await stop();
      finish('LATE RESULT');
      expect((await send('Again')).outcome).to.equal('done');
      expect(sent(server))
        .to.include('interrupted')
        .and.not.include('LATE RESULT')
        .and.not.include('alpha');
    });

    it('retries 429 and 5xx where the user can see it', async (test) => {
      const now = { 'retry-after': '0' };
      const { send } = await setUp(test, client, [
        errorReply(429, 'Slow down', now),
        errorReply(529, 'Busy', now),
        { text: 'Here.' },
      ]);
      const reply = await send('Go');
      expect([textOf(reply), ...partsOf(reply, 'notice').map(({ text }) => text)]).to.deep.equal([
        'Here.',
        'The model answered 529. Trying again in 1 s (2 of 4).',
      ]);
    });

    it("fails with the provider's own words, but never with the key", async (test) => {
      const { server, send } = await setUp(test, client, [
        errorReply(401, `Incorrect key: ${apiKey}`),
      ]);
      expect((await send('Go')).error!.message).to.include('Incorrect key: [key]');
      expect(server.requests).to.have.length(1);
    });

    it('summarises a long history before it overflows, and only once', async (test) => {
      const replies = [
        { text: 'OLD '.repeat(2000) },
        { text: 'The gist.' },
        { text: 'Second.' },
        { text: 'Third.' },
      ];
      const { server, send, engine } = await setUp(test, client, replies, { contextTokens: 3000 });
      await send('One');
      expect(partsOf(await send('Two'), 'notice')[0]).to.include({
        topic: 'compaction',
        detail: 'The gist.',
      });
      expect(textOf(await send('Three'))).to.equal('Third.');
      expect(sent(server))
        .to.include('The gist.')
        .and.include('Two')
        .and.include('Second.')
        .and.not.include('OLD');
      expect(textOf(engine.conversation.messages[1])).to.include('OLD');
    });
  });
}

describe('the agent', () => {
  it('stops at its iteration limit, and says so', async (test) => {
    const { server, send } = await setUp(test, openaiModel, Array(5).fill({ calls: [read] }), {
      maxIterations: 3,
    });
    expect((await send('Go')).parts.at(-1)).to.include({ topic: 'iteration-limit' });
    expect(server.requests).to.have.length(3);
  });

  it('runs a guarded tool only once it is allowed, and passes on a refusal', async (test) => {
    const ran = [];
    const guarded = tool('launch', (input) => ran.push(input), { needsApproval: true });
    const calls = [1, 2].map((n) => ({ name: 'launch', input: { n } }));
    const { server, start, answer, reply } = await setUp(test, openaiModel, [{ calls }], {
      tools: [guarded],
    });
    await start('Go');
    expect(await answer({ approved: false, reason: 'Not that one' })).to.deep.include({
      name: 'launch',
      input: { n: 1 },
    });
    await answer({ approved: true });
    expect(partsOf(await reply(), 'tool').map(({ state }) => state)).to.deep.equal([
      'denied',
      'done',
    ]);
    expect(ran).to.deep.equal([{ n: 2 }]);
    expect(sent(server)).to.include('Not that one');
  });

  it('summarises and tries again when the provider says that the prompt is too long', async (test) => {
    const replies = [
      { text: 'First.' },
      errorReply(400, 'prompt is too long: 9 tokens'),
      { text: 'Gist.' },
      { text: 'Fits.' },
    ];
    const { send } = await setUp(test, anthropicModel, replies);
    await send('One');
    expect(textOf(await send('Two'))).to.equal('Fits.');
  });

  it('finds the form of thinking that an Anthropic model takes, and remembers it', async (test) => {
    const { server, send } = await setUp(test, anthropicModel, [
      errorReply(400, 'adaptive thinking is not supported'),
    ]);
    await send('One');
    await send('Two');
    expect(server.requests.map(({ body }) => body.thinking.type)).to.deep.equal([
      'adaptive',
      'enabled',
      'enabled',
    ]);
  });

  it('names the host that cannot be reached', async (test) => {
    const { server, send } = await setUp(test, openaiModel, []);
    server.close();
    expect((await send('Go')).error!.message).to.match(
      /127\.0\.0\.1:\d+ could not be reached: the connection was refused/,
    );
  });

  it('runs calls written as lines, but never one in a fence', async (test) => {
    const text = 'Like so:\n```\n/read secret.txt\n```\n/read notes.txt\n';
    const { server, send } = await setUp(test, openaiModel, [{ text }], { commands: true });
    const reply = await send('Go');
    expect(partsOf(reply, 'tool').map(({ input, state }) => [input, state])).to.deep.equal([
      [{ path: 'notes.txt' }, 'done'],
    ]);
    expect(server.requests[1].body).to.not.have.property('tools');
    expect(sent(server))
      .to.include('/read PATH')
      .and.include('[TOOL RESULTS]')
      .and.include('alpha');
  });

  it('waits as long as Retry-After says, backs off without it, and gives up in the end', () => {
    const delay = (status, attempt, after?) =>
      retryDelay(
        { message: '', status, headers: new Headers(after ? { 'retry-after': after } : {}) },
        attempt,
      );
    expect(delay(429, 0, '7')).to.equal(7000);
    expect(delay(503, 0, new Date(Date.now() + 50_000).toUTCString())).to.be.within(20_000, 50_000);
    expect(delay(500, 3)).to.be.above(4 * delay(500, 0)!);
    expect([delay(400, 0), delay(500, 4), delay(429, 0, '3600')]).to.deep.equal([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

describe('an approval with an output', () => {
  it('runs the tool with that as its input, and tells the model', async (test) => {
    const pay = tool('pay', ({ sum }) => `paid ${sum}`, { needsApproval: true });
    const replies = [{ calls: [{ name: 'pay', input: { sum: 50 } }] }];
    const { server, start, answer, reply } = await setUp(test, anthropicModel, replies, {
      tools: [pay],
    });
    await start('Pay');
    await answer({ approved: true, output: { sum: 5 } });
    expect(partsOf(await reply(), 'tool')[0].output).to.eql({
      inputAsEditedByUser: { sum: 5 },
      result: 'paid 5',
    });
    expect(sent(server)).to.include('inputAsEditedByUser');
  });
});
