import { afterEach, beforeEach, describe, it, mock } from 'node:test';
import { expect } from 'chai';
import { map } from 'rxjs';
import { createEngine, createSession } from '../index.js';
import { manualRunner, settle } from '../testing/manual-runner.js';

describe("a page's tool, in a session that several pages show", () => {
  beforeEach(() => mock.timers.enable({ apis: ['setTimeout', 'setInterval'] }));
  afterEach(() => mock.timers.reset());

  async function shared() {
    const { runner, runs } = manualRunner();
    const engine = createEngine({ runner });
    await engine.dispatch({ type: 'send', prompt: { id: 'p', text: 'hi' } });
    await settle();
    const ran = [];
    const openPage = (name, tool = () => name, overrides = {}) => {
      const { events, status, diagnostics } = engine;
      const dispatch = (command) => engine.dispatch(command);
      const host = { events, status, diagnostics, dispatch, close() {}, ...overrides };
      return createSession({ host, tools: { buy: () => (ran.push(name), tool()) } });
    };
    const ask = (id = 'a') => runs[0].context.ask({ id, kind: 'tool', name: 'buy' });
    return { engine, ran, openPage, ask };
  }
  async function pass(seconds) {
    for (let second = 0; second < seconds; second++) {
      mock.timers.tick(1000);
      await settle();
    }
  }
  const never = () => new Promise(() => {});

  it('runs once for each call', async () => {
    const { ran, openPage, ask } = await shared();
    for (const name of ['one', 'two', 'three']) openPage(name);
    expect(await Promise.all([ask('a'), ask('b')])).to.eql([{ output: 'one' }, { output: 'one' }]);
    expect(ran).to.eql(['one', 'one']);
  });

  it('may take as long as it likes, and is not begun by a page that opens meanwhile', async () => {
    const { ran, openPage, ask } = await shared();
    openPage('one', () => new Promise((resolve) => setTimeout(resolve, 300_000, 'late')));
    const answer = ask();
    await settle();
    openPage('two');
    await pass(301);
    expect([await answer, ran]).to.eql([{ output: 'late' }, ['one']]);
  });

  it('passes to another page if the first closes before it has begun', async () => {
    const { ran, openPage, ask } = await shared();
    const first = openPage('one');
    openPage('two');
    const answer = ask();
    first.close();
    await pass(5);
    expect([await answer, ran]).to.eql([{ output: 'two' }, ['two']]);
  });

  for (const way of ['closes', 'vanishes']) {
    it(`is reported, and not run again, if its page ${way} while it runs`, async () => {
      const { engine, ran, openPage, ask } = await shared();
      let isGone = false;
      const dispatch = (command) => (isGone ? never() : engine.dispatch(command));
      const first = openPage('one', never, { dispatch });
      openPage('two');
      const answer = ask();
      await settle();
      if (way === 'closes') first.close();
      isGone = true;
      await pass(way === 'closes' ? 0 : 90);
      expect((await answer).error).to.contain('may or may not have taken effect');
      expect(ran).to.eql(['one']);
    });
  }

  it('runs unclaimed under a host that knows no claims', async () => {
    const { engine, openPage, ask } = await shared();
    const sent = [];
    const events = engine.events.pipe(
      map((event) =>
        event.ask ? { ...event, ask: { ...event.ask, claimable: undefined } } : event,
      ),
    );
    const dispatch = (command) => (sent.push(command.type), engine.dispatch(command));
    openPage('one', undefined, { events, dispatch });
    expect([await ask(), sent]).to.eql([{ output: 'one' }, ['answer']]);
  });
});
