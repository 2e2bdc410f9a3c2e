// For property tests over a channel that breaks at random frames.
import { expect } from 'chai';
import fc from 'fast-check';
import { asapScheduler, scheduled } from 'rxjs';
import { createEngine, extendEngine } from '#core';
import { until } from './sessions.js';

export const tick = () => new Promise((resolve) => setImmediate(resolve));

/** How many frames get through, in either direction, before each break. */
export const breaks = fc.array(fc.nat(12), { minLength: 1, maxLength: 6 });

/** Gives a function to call for each frame. It says whether the channel breaks and loses that one. */
export function breaksAfter(counts: number[]) {
  const left = [...counts];
  return () => left.length > 0 && left[0]-- === 0 && left.shift() !== undefined;
}

const commandsByType = {
  send: (tag) => ({ prompt: { id: tag, text: tag } }),
  stop: (tag) => ({ runId: tag }),
  answer: (tag) => ({ askId: tag, answer: { approved: true } }),
  regenerate: (tag) => ({ messageId: tag }),
};

/** Commands, each with the number of ticks to wait before it. */
export const scripts = fc.array(
  fc.record({ type: fc.constantFrom(...Object.keys(commandsByType)), wait: fc.nat(4) }),
  { minLength: 1, maxLength: 12, size: 'max' },
);

/** An engine that runs prompts, and for any other command adds its tag to `ran`. */
export function countingEngine(options, ran: string[]) {
  const deltas = [...'abc'].map((delta) => ({ type: 'message.delta', kind: 'text', delta }));
  const engine = createEngine({ ...options, runner: () => scheduled(deltas, asapScheduler) });
  return extendEngine(engine, {
    async dispatch(command) {
      if (command.type === 'send') return engine.dispatch(command);
      // A stop names its run, so a second one finds nothing to do.
      if (command.type === 'stop' && ran.includes(command.runId)) return;
      ran.push(command.runId ?? command.askId ?? command.messageId);
      engine.publish({ type: 'session.updated', info: { title: ran.join() } });
    },
  });
}

/**
 * Plays a script on a host, and checks that each command ran once and in order, or was refused as
 * unconfirmed, and that the events came without gaps or repeats. `read` gives the other side's state.
 */
export async function expectExactlyOnce(host, script, ran: string[], read) {
  const events = [];
  host.events.subscribe((event) => events.push(event));
  const pending = [];
  for (const [index, { type, wait }] of script.entries()) {
    for (let count = 0; count < wait; count++) await tick();
    const tag = `${type}-${index}`;
    pending.push(
      host.dispatch({ type, ...commandsByType[type](tag) }).then(
        () => ({ type, tag }),
        ({ code }) => ({ type, tag, code }),
      ),
    );
  }
  const results = await Promise.all(pending);
  let truth;
  do {
    await tick();
    truth = await read();
  } while (truth.run);
  await until(() => {
    const { epoch, seq } = events.at(-1) ?? {};
    return epoch > truth.cursor.epoch || (epoch === truth.cursor.epoch && seq >= truth.cursor.seq);
  });

  const prompts = truth.messages.filter(({ role }) => role === 'user').map(({ id }) => id);
  const tags = (isWanted) => results.filter(isWanted).map(({ tag }) => tag);
  expect(prompts).to.deep.equal(tags(({ type }) => type === 'send'));
  expect(ran).to.deep.equal(
    tags(({ type, tag, code }) => type !== 'send' && (!code || ran.includes(tag))),
  );
  for (const { type, code } of results.filter(({ code }) => code)) {
    expect(code).to.equal('unconfirmed');
    expect(type).to.be.oneOf(['answer', 'regenerate']);
  }
  expect(events[0].type).to.equal('snapshot');
  events.reduce((last, event) => {
    // A daemon that is behind joins deltas. The comparison below shows that none was lost.
    if (event.type !== 'snapshot' && !('delta' in event))
      expect([event.epoch, event.seq]).to.deep.equal([last.epoch, last.seq + 1]);
    else expect(event.epoch - last.epoch || event.seq - last.seq).to.be.above(0);
    return event;
  });
  let copy;
  host.events.subscribe(({ conversation }) => (copy = conversation)).unsubscribe();
  expect(copy.messages).to.deep.equal(truth.messages);
  return results;
}
