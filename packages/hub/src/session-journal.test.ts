import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { emptyConversation, reduceConversation } from '#core';
import { outputEvent } from '#core/testing/arbitraries.js';
import { EventSpan } from './session-journal.js';

it('joins deltas without changing the state that they reduce to', () => {
  let joined = 0;
  const property = fc.property(
    fc.array(fc.tuple(outputEvent, fc.integer({ min: 1, max: 3 })), { maxLength: 30 }),
    (bursts) => {
      const events = [
        { type: 'run.started' },
        ...bursts.flatMap(([event, times]) => Array(times).fill(event)),
      ].map((event, index) => ({ ...event, runId: 'r', epoch: 1, seq: index + 1, time: index }));
      const span = new EventSpan(events[0]);
      for (const event of events) span.add(event);
      const kept = span.take();
      joined += events.length - kept.length;
      expect(kept.reduce(reduceConversation, emptyConversation)).to.deep.equal(
        events.reduce(reduceConversation, emptyConversation),
      );
    },
  );
  fc.assert(property, { seed: 5, numRuns: 300 });
  expect(joined).to.be.above(100);
});
