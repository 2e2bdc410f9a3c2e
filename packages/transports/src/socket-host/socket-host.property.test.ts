import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { createSession } from '#core';
import { textOf } from '#core/testing/manual-runner.js';
import { socketHost } from '#sources';
import { breaks, breaksAfter, tick } from '../testing/drops.js';

/** A daemon that replays its numbered events. A prompt's first word says how its run goes on. */
function resumingDaemon(isBreak: () => boolean) {
  const received = [];
  const log = [];
  let listener;
  function emit(runId, ...events) {
    for (const event of events) {
      log.push({ ...event, runId, seq: log.length + 1 });
      listener?.(log.at(-1));
    }
  }
  const say = (delta) => ({ type: 'message.delta', kind: 'text', delta });
  const rest = [say('b'), say('c'), { type: 'run.ended', outcome: 'done' }];
  function receive({ after, prompt, answer, stop }, reply) {
    if (after !== undefined) return log.slice(after).forEach((listener = reply));
    received.push(prompt ?? (answer ? `answer ${answer}` : `halt ${stop}`));
    if (answer) emit(answer, ...rest);
    if (stop) emit(stop, { type: 'run.ended', outcome: 'interrupted' });
    if (prompt) emit(prompt, { type: 'run.started' }, say('a'));
    if (prompt?.startsWith('plain')) emit(prompt, ...rest);
    if (prompt?.startsWith('ask'))
      emit(prompt, { type: 'ask.opened', ask: { kind: 'approval', id: prompt } });
  }
  function connect() {
    const socket = new EventTarget();
    let isDead = false;
    const carry = (arrive) =>
      setImmediate(() => {
        if (isDead) return;
        if (!isBreak()) return arrive();
        isDead = true;
        socket.dispatchEvent(new Event('close'));
      });
    const reply = (event) =>
      carry(() =>
        socket.dispatchEvent(new MessageEvent('message', { data: JSON.stringify(event) })),
      );
    carry(() => socket.dispatchEvent(new Event('open')));
    return Object.assign(socket, {
      send: (text) => carry(() => receive(JSON.parse(text), reply)),
      close: () => (isDead = true),
    });
  }
  return { received, connect };
}

it('socketHost delivers each command or fails its run, wherever its socket dies', (test) => {
  test.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const kinds = fc.array(fc.constantFrom('plain', 'ask', 'stop'), { minLength: 1, maxLength: 5 });
  return fc.assert(
    fc.asyncProperty(kinds, breaks, async (chosen, counts) => {
      const { received, connect } = resumingDaemon(breaksAfter(counts));
      const host = socketHost({
        url: connect,
        resumes: true,
        silenceTimeout: 5000,
        toEvents: (event) => event,
        onOpen: ({ send, seq }) => send({ after: seq ?? 0 }),
        onPrompt: (prompt, { send }) => send({ prompt }),
        onAnswer: (answer, _, { send }) => send({ answer }),
        onStop: ({ send, runId }) => send({ stop: runId }),
      });
      const session = createSession({ host });
      // The last run goes out only once a stop before it has settled.
      const prompts = [...chosen, 'plain'].map((kind, index) => `${kind} ${index}`);
      for (const prompt of prompts) await session.send(prompt);
      for (let turns = 0; session.state.conversation.run; turns++) {
        expect(turns, 'a run is left spinning').to.be.below(2000);
        const { asks, live, messages } = session.state.conversation;
        if (asks[0]) {
          await session
            .answer(asks[0].id, { approved: true })
            .catch(({ code }) => expect(code).to.equal('offline'));
        } else if (textOf(live) && textOf(messages.at(-1)).startsWith('stop')) void session.stop();
        await tick();
        test.mock.timers.tick(250);
        await session.dispatch({ type: 'queue.resume' });
      }
      session.close();

      const replies = session.state.conversation.messages.filter(({ role }) => role !== 'user');
      for (const [index, prompt] of prompts.entries()) {
        const { outcome, error } = replies[index];
        const count = (text) => received.filter((other) => other === text).length;
        const arrived = [count(prompt), count(`answer ${prompt}`)];
        const all = [1, Number(prompt.startsWith('ask'))];
        if (outcome === 'failed') {
          expect(error.code).to.equal('cut-off');
          expect(arrived[0] + arrived[1], 'only a lost command fails').to.be.below(all[0] + all[1]);
        } else {
          expect(arrived).to.deep.equal(all);
          expect(textOf(replies[index])).to.equal(outcome === 'done' ? 'abc' : 'a');
          expect(count(`halt ${prompt}`) > 0).to.equal(outcome === 'interrupted');
        }
      }
    }),
    { seed: 12, numRuns: 100 },
  );
});
