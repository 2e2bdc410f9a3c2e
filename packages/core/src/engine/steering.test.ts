import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { createEngine, createSession, emptyConversation, reduceConversation } from '../index.js';
import { manualRunner, say, settle, textOf } from '../testing/manual-runner.js';

async function running() {
  const { runner, runs } = manualRunner();
  const session = createSession({ runner });
  await session.send('Go');
  await settle();
  const take = () => runs[0].context.takeSteering().map(({ text }) => text);
  return { session, runs, take, now: () => session.state.conversation };
}

describe('steering', () => {
  it('puts a prompt where it was taken, and leaves the others queued', async () => {
    const { session, runs, take, now } = await running();
    expect(session.state.capabilities.steer).to.equal(undefined);
    runs[0].output.next(say('Before'));
    await session.send('Later');
    await session.send({ text: 'Now', steer: true });
    expect([take(), take(), session.state.capabilities.steer]).to.eql([['Now'], [], true]);
    runs[0].output.next(say('After'));
    runs[0].output.complete();
    expect(now().messages.map(textOf)).to.eql(['Go', 'Before', 'Now', 'After', 'Later']);
  });

  it('cancels no open call, and takes no edit', async () => {
    const { session, runs, take, now } = await running();
    runs[0].output.next({ type: 'tool.start', callId: 'c', name: 'exec' });
    await session.send({ text: 'Edit', steer: true, replaces: now().messages[0].id });
    await session.send({ text: 'Now', steer: true });
    expect(take()).to.eql([]);
    runs[0].output.next({ type: 'tool.end', callId: 'c' });
    expect(take()).to.eql(['Now']);
  });

  it('leaves the rest queued when a listener stops the run at the first', async () => {
    const { session, take, now } = await running();
    for (const text of ['One', 'Two']) await session.send({ text, steer: true });
    session.events.subscribe(({ message }) => textOf(message) === 'One' && session.stop());
    expect(take()).to.eql(['One']);
    expect(now().messages.map(textOf).filter(Boolean)).to.eql(['Go', 'One', 'Two']);
  });

  const moves = 'send steer sendNow resend say take takeLate end fail stop wait wait crash'.split(
    ' ',
  );

  it('delivers each prompt once, whatever ends the run', async () => {
    let takenInAll = 0;
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(...moves), { maxLength: 40, size: 'max' }),
      async (played) => {
        const log = [];
        const sent = [];
        /** Each prompt that a runner took, with how much of the log there was by then. */
        let taken = [];
        let stored = 0;
        let engine, runs;
        function start() {
          const own = manualRunner();
          runs = own.runs;
          const isAlive = () => runs === own.runs;
          const journal = {
            append: (event) => isAlive() && log.push(event),
            flush: async () => void (isAlive() && (stored = log.length)),
          };
          engine = createEngine({
            runner: own.runner,
            journal,
            conversation: log.reduce(reduceConversation, emptyConversation),
          });
        }
        const send = (prompt) => engine.dispatch({ type: 'send', prompt });
        const add = (steer) =>
          send(sent[sent.push({ id: `p${sent.length}`, text: 'Hi', steer }) - 1]);
        const take = (run) =>
          taken.push(
            ...(run?.context.takeSteering() ?? []).map(({ id }) => ({ id, at: log.length })),
          );
        const actions = {
          send: () => add(false),
          steer: () => add(true),
          sendNow: () =>
            engine
              .dispatch({ type: 'queue.steer', promptId: sent.at(-1)?.id ?? '' })
              .catch(() => {}),
          resend: () => sent.forEach(send),
          say: () => runs.at(-1)?.output.next(say('So')),
          take: () => take(runs.at(-1)),
          takeLate: () => take(runs.at(-2)),
          end: () => runs.at(-1)?.output.complete(),
          fail: () => runs.at(-1)?.output.error(new Error('Broken')),
          stop: () => engine.dispatch({ type: 'stop' }),
          wait: settle,
          crash() {
            // What was not stored never happened. A runner that awaits `recorded` has not acted on it.
            log.length = stored;
            taken = taken.filter(({ at }) => at <= stored);
            start();
          },
        };
        start();
        for (const move of played) {
          const done = actions[move]();
          if (move === 'wait') await done;
        }
        await engine.dispatch({ type: 'queue.resume' });
        while (engine.conversation.run) await engine.dispatch({ type: 'stop' });

        // A prompt that starts a run is added outside any run.
        const starters = log.flatMap((event) =>
          event.type === 'message.added' && !event.runId ? event.message.id : [],
        );
        const ids = sent.map(({ id }) => id);
        const shown = engine.conversation.messages.filter(({ role }) => role === 'user');
        expect([...starters, ...taken.map(({ id }) => id)]).to.have.members(ids);
        expect(shown.map(({ id }) => id)).to.have.members(ids);
        expect(engine.conversation.queue).to.eql([]);
        takenInAll += taken.length;
      },
    );
    await fc.assert(property, { seed: 15, numRuns: 1000 });
    expect(takenInAll).to.be.above(20);
  });
});
