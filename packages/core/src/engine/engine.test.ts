import { describe, it } from 'node:test';
import { expect } from 'chai';
import {
  createEngine,
  emptyConversation,
  limits,
  reduceConversation,
  type EngineOptions,
} from '../index.js';
import { manualRunner, say, settle, textOf } from '../testing/manual-runner.js';

function setUp(options: Partial<EngineOptions> = {}) {
  const { runner, runs } = manualRunner();
  const engine = createEngine({ runner, ...options });
  const diagnostics = [];
  engine.diagnostics.subscribe((diagnostic) => diagnostics.push(diagnostic));
  async function send(text: string, more = {}) {
    await engine.dispatch({ type: 'send', prompt: { id: text, text, ...more } });
    await settle();
  }
  async function finish(text: string) {
    runs.at(-1)!.output.next(say(text));
    runs.at(-1)!.output.complete();
    await settle();
  }
  return {
    engine,
    runs,
    diagnostics,
    send,
    finish,
    last: () => engine.conversation.messages.at(-1)!,
  };
}

const refusal = (promise: Promise<unknown>) =>
  promise.then(
    () => expect.fail('It was accepted.'),
    (error) => error,
  );

describe('the turn engine', () => {
  it('takes only a listed choice of a setting that it offers', async () => {
    const choices = [{ value: 'low' }, { value: 'high' }];
    const settings = ['effort', 'detail'].map((id) => ({ id, label: id, value: 'low', choices }));
    const { engine } = setUp({ conversation: { ...emptyConversation, info: { settings } } });
    const choose = (settingId, value) =>
      engine.dispatch({ type: 'setting.choose', settingId, value });
    await choose('effort', 'high');
    expect((await refusal(choose('detail', 'most'))).message).to.include('no choice "most"');
    expect((await refusal(choose('speed', 'low'))).message).to.include('no setting "speed"');
    expect(engine.conversation.info.settings!.map(({ value }) => value)).to.eql(['high', 'low']);
  });

  it('sends queued messages once each, in order, as they were last edited', async () => {
    const { engine, runs, send, finish } = setUp();
    for (const text of ['one', 'two', 'three', 'two', 'four']) await send(text);
    await engine.dispatch({ type: 'queue.edit', promptId: 'two', text: 'TWO' });
    await engine.dispatch({ type: 'queue.remove', promptId: 'three' });
    for (let turn = 0; turn < 3; turn++) await finish('ok');
    expect(runs.map(({ request }) => textOf(request.messages.at(-1)))).to.deep.equal([
      'one',
      'TWO',
      'four',
    ]);
  });

  it('keeps back a held message, and those behind it, until it is edited or let go', async () => {
    const { engine, runs, send, finish } = setUp();
    const files = [{ url: 'data:,a', mediaType: 'text/plain' }];
    await send('one');
    await send('two', { files, steer: true });
    await send('three');
    await engine.dispatch({ type: 'queue.hold', promptId: 'two', held: true });
    await engine.dispatch({ type: 'queue.hold', promptId: 'three', held: true });
    expect(runs[0]!.context.takeSteering!()).to.deep.equal([]);
    await finish('1');
    expect(engine.conversation.run).to.equal(null);
    await engine.dispatch({ type: 'queue.edit', promptId: 'two', text: 'TWO', keep: [false] });
    expect(engine.conversation.messages.at(-1)!.parts).to.deep.equal([
      { type: 'text', id: '0', text: 'TWO' },
    ]);
    await settle();
    await finish('2');
    expect(engine.conversation.queue).to.have.length(1);
    await engine.dispatch({ type: 'queue.resume' });
    expect(engine.conversation.queue).to.deep.equal([]);
  });

  it('pauses the queue when a run fails, until another try goes well', async () => {
    const { engine, runs, send, finish, last } = setUp();
    await send('one');
    await send('two');
    for (const retry of [
      () => engine.dispatch({ type: 'regenerate' }).then(settle),
      () => send('ONE', { replaces: 'one' }),
    ]) {
      runs.at(-1)!.output.error(new Error('Overloaded'));
      expect(engine.conversation).to.include({ run: null, queuePaused: true });
      await retry();
    }
    await finish('1');
    expect(textOf(last())).to.equal('two');
  });

  it('returns to the versions that were last shown below the one that is selected', async () => {
    const { engine, send, finish, last } = setUp();
    const select = (messageId) => engine.dispatch({ type: 'branch.select', messageId });
    for (const [text, replaces] of [['a'], ['b1'], ['b2', 'b1'], ['b3', 'b1']]) {
      await send(text!, { replaces });
      await finish(`${text} answered`);
    }
    await select('b2');
    await send('A', { replaces: 'a' });
    await finish('A answered');
    await select('a');
    expect(textOf(last())).to.equal('b2 answered');
  });

  it('makes a title one line, and keeps the old one for a blank one', async () => {
    const { engine } = setUp();
    const rename = (title) => engine.dispatch({ type: 'session.update', info: { title } });
    await rename(' Tax\r\n return ');
    await rename(' \u200b\u3000');
    expect((await refusal(rename('x'.repeat(600)))).message).to.include('at most 500 characters');
    expect(engine.conversation.info.title).to.equal('Tax return');
  });

  it('on Stop aborts, keeps the partial output, ignores the rest and goes on', async () => {
    const { engine, runs, send } = setUp();
    await send('one');
    await send('two');
    runs[0].output.next(say('Half'));
    await engine.dispatch({ type: 'stop' });
    runs[0].output.next(say(' late'));
    await settle();
    expect(runs[0].context.signal.reason.name).to.equal('AbortError');
    expect(engine.conversation.messages.map(textOf)).to.deep.equal(['one', 'Half', 'two']);
    expect(engine.conversation.messages[1].outcome).to.equal('interrupted');
    expect(textOf(engine.conversation.live)).to.equal('');

    await engine.dispatch({ type: 'stop', runId: runs[0].request.runId });
    expect(runs[1].context.signal.aborted, 'a late stop hits no later run').to.equal(false);
  });

  const failures = {
    'throws at once': [
      () => {
        throw new Error('boom');
      },
      'boom',
    ],
    rejects: [() => Promise.reject('plain words'), 'plain words'],
    'ends with nothing': [() => [], 'without a reply'],
    'returns no stream': [() => undefined, 'undefined'],
  };
  for (const [name, [runner, message]] of Object.entries(failures)) {
    it(`fails the run when its runner ${name}`, async () => {
      const { send, last } = setUp({ runner });
      await send('hi');
      expect(last().outcome).to.equal('failed');
      expect(last().error!.message).to.include(message);
    });
  }

  it('reports events that are unknown, malformed or not for a runner to send, and goes on', async () => {
    const { runs, send, finish, diagnostics, last } = setUp();
    await send('hi');
    for (const event of [
      null,
      { type: 'novel' },
      say(null),
      { type: 'snapshot', conversation: emptyConversation },
    ])
      runs[0].output.next(event);
    await finish('fine');
    expect(diagnostics.map(({ code }) => code)).to.deep.equal([
      'unknown-event',
      'unknown-event',
      'malformed-event',
      'unexpected-event',
    ]);
    expect(diagnostics[2].message).to.include('delta');
    expect([textOf(last()), last().outcome]).to.deep.equal(['fine', 'done']);
  });

  it('lets in no value that could not be stored', async () => {
    const { engine, runs, send, diagnostics } = setUp();
    await send('hi');
    const [{ output, context }] = runs;
    const deep = '['.repeat(50_000) + ']'.repeat(50_000);
    const cycle = {};
    cycle.self = cycle;
    for (const data of [JSON.parse(deep), cycle, 1n])
      output.next({ type: 'custom', name: 'n', data });
    output.next({ type: 'tool.start', callId: 'c', name: 'n' });
    output.next({ type: 'tool.input', callId: 'c', delta: deep });
    output.next({ type: 'tool.ready', callId: 'c' });
    void context.ask({ id: 'q', kind: 'tool', name: 'n' });
    const answer = { type: 'answer', askId: 'q', answer: { output: cycle } } as const;
    expect((await refusal(engine.dispatch(answer))).message).to.include('256 levels');
    expect(diagnostics).to.have.length(3);
    expect(JSON.parse(JSON.stringify(engine.conversation)).live.parts[0].input).to.equal(null);
  });

  it('resolves an ask once, implying only the option that holds once', async () => {
    const { engine, runs, send } = setUp();
    await send('hi');
    const options = [
      { id: 'always', kind: 'allow-always' },
      { id: 'once', kind: 'allow-once' },
    ] as const;
    const answered = runs[0].context.ask({ id: 'q', kind: 'approval', options });
    const answer = { type: 'answer', askId: 'q', answer: { approved: true } } as const;
    await engine.dispatch(answer);
    expect(await answered).to.deep.equal({ approved: true, optionId: 'once' });
    expect((await refusal(engine.dispatch(answer))).code).to.equal('not-found');
  });

  it('rejects a pending ask on Stop', async () => {
    const { engine, runs, send } = setUp();
    await send('hi');
    const answered = runs[0].context.ask({ id: 'q', kind: 'approval' });
    await engine.dispatch({ type: 'stop' });
    expect((await refusal(answered)).name).to.equal('AbortError');
    expect(engine.conversation.asks).to.deep.equal([]);
  });

  it('regenerates and edits as branches', async () => {
    const { engine, runs, send, finish } = setUp();
    await send('hi');
    await finish('first');
    await engine.dispatch({ type: 'regenerate' });
    await settle();
    await finish('second');
    await send('hello', { replaces: 'hi' });
    expect(runs.map(({ request }) => request.messages.map(textOf))).to.deep.equal([
      ['hi'],
      ['hi'],
      ['hello'],
    ]);
    expect(engine.conversation.shelved.map(textOf)).to.have.members(['hi', 'first', 'second']);
  });

  it('names the cause when it refuses a command', async () => {
    const { engine, send } = setUp();
    expect((await refusal(send(' '))).message).to.include('empty');
    expect(
      (await refusal(send('big', { text: 'x'.repeat(limits.promptLength + 1) }))).message,
    ).to.include('1,000,000');
    expect(
      (await refusal(engine.dispatch({ type: 'send', prompt: { id: 'a', text: 1 } }))).message,
    ).to.include('prompt.text');
    for (let count = 0; count <= limits.queueLength; count++) await send(`m${count}`);
    expect((await refusal(send('one more'))).code).to.equal('limit');
  });

  it('shows all listeners one order when one of them answers with a command', async () => {
    const { engine, runs, send } = setUp();
    engine.events.subscribe(
      ({ type }) => type === 'run.started' && void engine.dispatch({ type: 'stop' }),
    );
    const seen = [];
    engine.events.subscribe(({ type }) => seen.push(type));
    await send('hi');
    expect(seen).to.deep.equal(['snapshot', 'message.added', 'run.started', 'run.ended']);
    expect(runs).to.have.length(0);
  });
});

describe('an engine with a journal', () => {
  it('calls no runner and acknowledges nothing until the prompt is stored', async () => {
    let store;
    const stored = new Promise<void>((resolve) => (store = resolve));
    const { runs, send } = setUp({ journal: { append() {}, flush: () => stored } });
    let isAcknowledged = false;
    const sending = send('hi').then(() => (isAcknowledged = true));
    await settle();
    expect([runs.length, isAcknowledged]).to.deep.equal([0, false]);
    store();
    await sending;
    expect(runs).to.have.length(1);
  });

  it('after a crash in mid-tool, runs nothing again and pauses the queue', async () => {
    const log = [];
    const first = setUp({ journal: { append: (event) => log.push(event), flush: async () => {} } });
    await first.send('one');
    await first.send('two');
    first.runs[0].output.next({ type: 'tool.start', callId: 'c', name: 'exec' });
    first.runs[0].output.next({ type: 'tool.ready', callId: 'c' });

    const { engine, runs, last } = setUp({
      conversation: log.reduce(reduceConversation, emptyConversation),
    });
    await settle();
    expect(last().parts[0]).to.include({ state: 'interrupted', outcomeUnknown: true });
    expect(engine.conversation.cursor!.epoch).to.be.above(log[0].epoch);
    expect(runs).to.have.length(0);
    await engine.dispatch({ type: 'queue.resume' });
    await settle();
    expect(textOf(runs[0].request.messages.at(-1))).to.equal('two');
  });
});
