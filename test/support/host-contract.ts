import { expect } from 'chai';
import { createSession, type SessionDirectory } from '#core';
import { textOf } from '#core/testing/manual-runner.js';
import { refusal, until } from './until.js';

// Scenarios of the demo model: one that is over in a moment, and one that lasts for minutes.
const short = 'Count the files';
const long = 'Write at length';

/** What every host does, tried on the demo model. `connect` gives the two sides of two tabs. */
export function hostContract(it, connect: () => [SessionDirectory, SessionDirectory]) {
  function check(name: string, test) {
    it(name, async () => {
      const [directory, otherDirectory] = connect();
      const { id } = await directory.create();
      const opened = [];
      const join = async (from = otherDirectory) => {
        const session = createSession({ id, host: from.open(id) });
        opened.push(session);
        await until(
          () => session.state.connection === 'online' && session.state.conversation.cursor,
        );
        return session;
      };
      const session = await join(directory);
      const now = () => session.state.conversation;
      try {
        await test({ id, session, now, join, directory, otherDirectory });
      } finally {
        opened.forEach((open) => open.close());
        await directory.remove(id).catch(() => {});
      }
    });
  }

  check(
    'streams a run between one start and one end, after a snapshot',
    async ({ session, now }) => {
      const types = [];
      session.events.subscribe(({ type }) => types.push(type));
      expect(await session.send(short)).to.equal(true);
      await until(() => now().messages.length === 2);
      const milestones = types.filter((type) =>
        /^(snapshot|run\.|message\.added|tool\.(start|end))/.test(type),
      );
      expect(milestones).to.deep.equal([
        'snapshot',
        'message.added',
        'run.started',
        'tool.start',
        'tool.end',
        'run.ended',
      ]);
      expect(textOf(now().messages[1])).to.match(/has \d+ files/);
      expect(session.state.capabilities).to.include({ stop: true, patches: true });
    },
  );

  check(
    'lets a tab that joins in mid-run see all and stop it, and then works off the queue',
    async ({ session, now, join }) => {
      for (const text of [long, `${short}!`, `${short}?`]) await session.send({ id: text, text });
      await session.send({ id: `${short}!`, text: 'A repeat' });
      await until(() => textOf(now().live).length > 20);
      const other = await join();
      expect(other.state.conversation.queue).to.have.length(2);
      await other.stop();
      await until(
        () => now().messages.length === 6 && other.state.conversation.messages.length === 6,
      );
      expect(now().messages.map((message) => message.outcome ?? textOf(message))).to.deep.equal([
        long,
        'interrupted',
        `${short}!`,
        'done',
        `${short}?`,
        'done',
      ]);
      expect(textOf(now().messages[1])).to.match(/^This goes on/);
      expect(other.state.conversation).to.deep.equal(now());
    },
  );

  check('keeps a run going when its tab closes', async ({ session, join }) => {
    await session.send(short);
    session.close();
    const other = await join();
    expect((await until(() => other.state.conversation.messages[1])).outcome).to.equal('done');
  });

  check(
    'shows an approval in every tab and in the list, and takes one answer',
    async ({ id, session, now, join, otherDirectory }) => {
      await session.send('Edit a file');
      const ask = await until(() => now().asks[0]);
      await until(
        async () =>
          (await otherDirectory.list()).find((listed) => listed.id === id).activity === 'waiting',
      );
      await (await join()).answer(ask.id, { approved: false });
      expect((await refusal(session.answer(ask.id, { approved: true }))).code).to.equal(
        'not-found',
      );
      const reply = await until(() => now().messages[1]);
      expect(reply.parts.findLast(({ type }) => type === 'tool').state).to.equal('denied');
    },
  );

  check(
    'keeps the partial text of a failed run, and retries it as a branch',
    async ({ session, now }) => {
      await session.send('Fail halfway');
      const failed = await until(() => now().messages[1]);
      expect([failed.outcome, textOf(failed).slice(0, 12)]).to.deep.equal([
        'failed',
        'When a model',
      ]);
      await session.dispatch({ type: 'regenerate' });
      await until(() => now().shelved.length === 1);
      expect(
        (await refusal(session.dispatch({ type: 'branch.select', messageId: 'none' }))).code,
      ).to.be.oneOf(['busy', 'not-found']);
      expect((await refusal(session.dispatch({ type: 'fly' }))).code).to.equal('invalid');
    },
  );

  check(
    'keeps a form for a later tab, checks its answer, and takes it once',
    async ({ session, now, join }) => {
      await session.send('Ask me with a form');
      const { id } = await until(() => now().asks[0]);
      const later = await join();
      expect(later.state.conversation.asks[0]).to.include({ id, kind: 'form' });
      const output = { amount: 30, people: ['Ana', 'Ben'], tip: false };
      const wrong = await refusal(later.answer(id, { output: { ...output, amount: 'all' } }));
      expect(wrong.message).to.include('amount');
      await later.answer(id, { output });
      expect((await refusal(session.answer(id, { output }))).code).to.equal('not-found');
      await until(() => textOf(now().live).includes('15.00') || now().messages[1]);
      expect(textOf(now().live ?? now().messages[1])).to.include('15.00');
    },
  );

  check(
    'keeps a call that waits for its card until a later tab answers',
    async ({ session, now, join }) => {
      const withdraw = session.addTool({ name: 'pick_tip', waitsForUser: true });
      await session.send('Answer in a card');
      const { id } = await until(() => now().asks[0]);
      withdraw();
      await (await join()).answer(id, { output: 15 });
      await until(() => now().messages[1]);
      expect(textOf(now().messages[1])).to.include('15%');
    },
  );

  check(
    'gives the running agent a queued prompt that another tab sends now',
    async ({ session, now, join }) => {
      const other = await join();
      const runs = [];
      session.events.subscribe(({ type }) => type === 'run.started' && runs.push(type));
      await session.send('Ask me with a form');
      const { id } = await until(() => now().asks[0]);
      await session.send({ id: 'aside', text: 'Never mind' });
      await other.dispatch({ type: 'queue.steer', promptId: 'aside' });
      await other.answer(id, { approved: false });
      await until(() => now().messages[3]);
      expect(session.state.capabilities.steer).to.equal(true);
      expect([now().messages[2].id, now().queue, runs.length]).to.deep.equal(['aside', [], 1]);
      expect(textOf(now().messages[3])).to.include('between two steps');
    },
  );

  check(
    "shows an edit of the shared state at once, and joins it with another tab's",
    async ({ session, now, join }) => {
      const other = await join();
      const add = (tab, id) =>
        tab.setState({ items: [...(tab.state.conversation.info.state?.items ?? []), { id }] });
      const adding = [add(session, 'a'), add(session, 'b'), add(other, 'c')];
      expect(now().info.state).to.deep.equal({ items: [{ id: 'a' }, { id: 'b' }] });
      await Promise.all(adding);
      await until(() =>
        [session, other].every(({ state }) => state.conversation.info.state?.items.length === 3),
      );
      expect(now().info.state).to.deep.equal(other.state.conversation.info.state);
    },
  );

  check(
    'titles, finds, reads and deletes a session, and tells other tabs',
    async ({ id, session, now, join, otherDirectory }) => {
      const changes = [];
      const watching = otherDirectory.changes.subscribe((change) => changes.push(change));
      await join();
      await session.send(`${short}\n\nMark ${id}`);
      await until(() => now().messages[1]);
      expect(
        (await otherDirectory.list({ search: `MARK ${id}` })).map(({ title }) => title),
      ).to.deep.equal([`${short} Mark ${id}`]);
      expect(await otherDirectory.read(id)).to.deep.equal(now());
      await otherDirectory.remove(id);
      await until(() => session.state.connection === 'closed');
      await until(() => changes.some((change) => change.id === id));
      expect(
        changes
          .filter((change) => change.session?.id === id)
          .map(({ session }) => session.activity),
      ).to.include('running');
      expect((await refusal(otherDirectory.read(id))).code).to.equal('not-found');
      watching.unsubscribe();
    },
  );
}
