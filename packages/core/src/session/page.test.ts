import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createEngine, createSession } from '../index.js';
import { manualRunner, say, settle } from '../testing/manual-runner.js';

const places = {
  'a runner of its own': (runner) => createSession({ runner }),
  'a host': (runner) => createSession({ host: createEngine({ runner }) }),
};

for (const [place, open] of Object.entries(places)) {
  describe(`a session with ${place}`, () => {
    function start(test) {
      const { runner, runs } = manualRunner();
      const session = open(runner);
      test.after(() => session.close());
      async function send(prompt = 'hi') {
        runs.at(-1)?.output.next(say('ok'));
        runs.at(-1)?.output.complete();
        await session.send(prompt);
        await settle();
        return runs.at(-1)!;
      }
      return { session, runs, send };
    }

    it('gives each request what the page provides then, until that is removed', async (test) => {
      const { session, send } = start(test);
      const cart = ['tea'];
      const remove = session.provide({ description: 'Cart', value: () => cart });
      session.addTool({ name: 'add', description: 'Adds.', run: ({ item }) => cart.push(item) });
      const { request, context } = await send();
      expect(request.context).to.eql([{ description: 'Cart', value: ['tea'] }]);
      expect(request.tools).to.eql([{ name: 'add', description: 'Adds.' }]);
      const answer = await context.ask({
        id: 'a',
        kind: 'tool',
        name: 'add',
        input: { item: 'jam' },
      });
      expect([answer, request.context[0].value]).to.eql([{ output: 2 }, ['tea', 'jam']]);
      remove();
      expect((await send()).request.context).to.eql([]);
    });

    it('lets the later of two tools stand in, and answers for one that has gone', async (test) => {
      const { session, send } = start(test);
      const removers = ['first', 'second'].map((name) =>
        session.addTool({ name: 'who', run: () => name }),
      );
      const { request, context } = await send();
      expect(request.tools).to.have.length(1);
      const answers = [];
      for (const id of 'abc') {
        answers.push(await context.ask({ id, kind: 'tool', name: 'who' }));
        removers.pop()?.();
      }
      expect(answers).to.eql([
        { output: 'second' },
        { output: 'first' },
        { error: 'The page no longer offers who.' },
      ]);
    });

    it('reports a value that cannot be read, and sends the rest', async (test) => {
      const { session, send } = start(test);
      const reported = [];
      session.diagnostics.subscribe(({ code }) => reported.push(code));
      session.provide({ description: 'Broken', value: () => 1n });
      session.provide({ description: 'Page', value: '/shop' });
      expect((await send()).request.context).to.eql([{ description: 'Page', value: '/shop' }]);
      expect(reported).to.include('context-unreadable');
      expect(() => session.addTool({ name: 'two words', run() {} })).to.throw('two words');
    });

    it('keeps metadata and feedback with their messages, and starts no run for feedback', async (test) => {
      const { session, runs, send } = start(test);
      const { output } = await send({ text: 'hi', metadata: { page: '/shop' } });
      output.next(say('ok'));
      output.complete();
      const messages = () => session.state.conversation.messages;
      const messageId = messages()[1].id;
      await session.dispatch({ type: 'feedback', messageId, rating: 'down', comment: 'Wrong.' });
      expect(messages()[0].metadata).to.eql({ page: '/shop' });
      expect(messages()[1].feedback).to.eql({ rating: 'down', comment: 'Wrong.' });
      await session.dispatch({ type: 'feedback', messageId, rating: null });
      expect(messages()[1]).not.to.have.property('feedback');
      expect(runs).to.have.length(1);
    });
  });
}

describe("a reply that takes the server's id", () => {
  it('does so once for each id, and only where every client follows it', async () => {
    async function idsIn(open) {
      const session = open(() => [{ type: 'message.update', messageId: 'm1' }, say('ok')]);
      for (const text of 'ab') await session.send(text).then(settle);
      return [1, 3].map((index) => session.state.conversation.messages[index].id === 'm1');
    }
    expect(await idsIn(places['a runner of its own'])).to.eql([true, false]);
    expect(await idsIn(places['a host'])).to.eql([false, false]);
  });
});
