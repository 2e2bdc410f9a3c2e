import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createAgent, parseAgents } from '#agent';
import { reduceConversation } from '#core';
import { dialects } from '../support/provider-rules.js';
import { until } from '../support/until.js';
import { call, noticesOf, openSession, partsOf, textOf, tool } from './session.js';

const refusal = { instead: { status: 400, body: { error: { message: 'Not now' } } } };
const resume = async (session) => (
  await session.engine.dispatch({ type: 'resume' }),
  session.reply()
);
const accepted = ({ server }) => server.requests.filter(({ isRefused }) => !isRefused);
const limitOf = (reply) =>
  noticesOf(reply, 'iteration-limit')
    .map(({ text }) => text)
    .join();

for (const dialect of Object.keys(dialects)) {
  describe(`going on from a failed reply, on ${dialect}`, () => {
    async function failAfterPaying(test, ...failures) {
      const paid = [];
      const tools = [tool('pay', () => `receipt ${paid.push(1)}`)];
      const session = await openSession(test, dialect, [call('pay'), ...failures], { tools });
      expect((await session.send('Pay')).native.liveturn.resumable).to.equal(true);
      return { session, paid };
    }

    it('sends the request that failed, even after a restart, and runs no tool again', async (test) => {
      const { session, paid } = await failAfterPaying(test, refusal, refusal);
      const failed = session.server.sent();
      await session.restart();
      expect((await resume(session)).outcome).to.equal('failed');
      await session.engine.dispatch({ type: 'regenerate' });
      expect(textOf(await session.reply())).to.equal('Fine.');
      expect([session.server.sent(), paid.length]).to.deep.equal([failed, 1]);
      expect((await session.send('Thanks', { id: 'later' })).outcome).to.equal('done');
      expect(accepted(session)).to.have.length(5);
    });

    it('asks the model to go on from words that were cut short', async (test) => {
      const { session } = await failAfterPaying(test, { text: 'Half', then: 'overload' });
      expect(textOf(await resume(session))).to.equal('Fine.');
      expect(session.server.sent()).to.match(/receipt 1.*Half.*cut short/);
    });
  });
}

describe('a crash', () => {
  const edit = { name: 'write', input: { path: 'new.txt', content: 'x' } };
  const pay = { name: 'pay', input: {} };

  /** The most calls that a restart would call unknown, had the host died after any one event. */
  async function mostUnknown(test, calls, prepare, isOver) {
    const tools = [tool('pay', () => new Promise(() => {}))];
    const { engine, start } = await openSession(test, 'anthropic', [{ calls }], { tools });
    await prepare(engine);
    const ending = { type: 'run.ended', outcome: 'interrupted', crashed: true };
    let most = 0;
    engine.events.subscribe(() => {
      const { messages } = reduceConversation(engine.conversation, ending);
      most = Math.max(
        most,
        partsOf(messages.at(-1), 'tool').filter((part) => part.outcomeUnknown).length,
      );
    });
    await start('Go');
    await until(() => isOver(engine.conversation));
    return most;
  }

  it('leaves no outcome unknown before an edit is allowed', async (test) => {
    expect(
      await mostUnknown(
        test,
        [edit, pay],
        () => {},
        ({ asks }) => asks.length,
      ),
    ).to.equal(0);
  });

  it('leaves unknown only the call that had begun', async (test) => {
    const hasBegun = ({ live }) => partsOf(live, 'tool')[0]?.native.liveturn.begun;
    const allowAll = (engine) => engine.dispatch({ type: 'patch.allow-all', allowed: true });
    expect(await mostUnknown(test, [pay, pay], () => {}, hasBegun)).to.equal(1);
    expect(
      await mostUnknown(test, [edit], allowAll, ({ messages }) => messages.length > 1),
    ).to.equal(1);
  });
});

describe("a run's budget", () => {
  const read = call('read', { path: 'notes.txt' });
  const limits = {
    '2 model calls': { modelCalls: 2 },
    '2 tool calls': { toolCalls: 2 },
    '7,000 bytes of output': { bytes: 7000 },
    '900 bytes written by the model': { modelBytes: 900 },
    '0.000001 USD': { cost: 0.000001 },
  };
  for (const [words, budget] of Object.entries(limits)) {
    it(`ends it at ${words}, and the next run goes on with a new one`, async (test) => {
      const session = await openSession(test, 'anthropic', Array(9).fill(read), {
        files: { 'notes.txt': 'alpha\n'.repeat(500) },
        agents: parseAgents([{ name: 'a', budget, prices: { input: 3, output: 15 } }]),
        budget: { toolCalls: 5 },
      });
      for (const reply of [await session.send('Go'), await resume(session)]) {
        expect(reply.outcome).to.equal('done');
        expect(limitOf(reply)).to.include(`limit of ${words}. Continue`);
        expect(partsOf(reply, 'tool')[0].state).to.equal('done');
      }
    });
  }

  it('is shared with sub-agents, and only their caller offers to continue', async (test) => {
    const turns = Array(9).fill(call('agent', { task: 'Hand it on' }));
    const session = await openSession(test, 'openai', turns, { budget: { modelCalls: 3 } });
    const reply = await session.send('Go');
    expect(accepted(session)).to.have.length(3);
    expect(partsOf(reply, 'tool')[0].state).to.equal('interrupted');
    expect(JSON.stringify(reply).match(/Continue/g)).to.have.length(1);
  });

  it('says once that it cannot count the cost of a model with no prices', async (test) => {
    const { send } = await openSession(test, 'openai', [read], { budget: { cost: 1 } });
    expect(noticesOf(await send('Go'), 'budget')).to.have.length(1);
  });

  it('must be above zero', () => {
    expect(() => createAgent({ model: () => [], budget: { bytes: NaN } })).to.throw('budget.bytes');
    expect(() => parseAgents([{ name: 'a', budget: { cost: 0 } }])).to.throw('budget.cost');
  });
});
