import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { emptyConversation, reduceConversation, type AgentEvent } from '../index.js';
import { callEvents, outputEvent } from '../testing/arbitraries.js';

const running = reduceConversation(emptyConversation, { type: 'run.started' });
const reduce = (events: AgentEvent[], from = running) => events.reduce(reduceConversation, from);

describe('a long reply', () => {
  it('reduces as a plain copy of it does, whatever the events reach back to', () => {
    const events = fc.array(outputEvent, { maxLength: 25, size: 'max' });
    const property = fc.property(events, events, fc.boolean(), (early, late, isNested) => {
      const parent: AgentEvent[] = [{ type: 'tool.start', callId: 'a', name: 'agent' }];
      const calls = callEvents(140, isNested ? 'a' : undefined);
      let state = reduce([...early, ...(isNested ? parent : []), ...calls]);
      for (const event of late) {
        const expected = reduceConversation(structuredClone(state), event);
        state = reduceConversation(state, event);
        expect(JSON.stringify(state)).to.equal(JSON.stringify(expected));
      }
    });
    fc.assert(property, { seed: 18, numRuns: 30 });
  });

  it('gives each state a plain array of its own, which later events leave as it was', () => {
    const before = reduce(callEvents(500));
    const after = reduce([{ type: 'tool.update', callId: 'call-3', title: 'Late' }], before);
    const last = reduce([{ type: 'notice', text: 'More' }], after);
    const { parts } = before.live!;
    expect([Array.isArray(parts), parts === before.live!.parts]).to.eql([true, true]);
    expect(parts.map(({ id }) => id)).to.eql(Array.from({ length: 500 }, (_, id) => `${id}`));
    expect(parts[3]).not.to.have.property('title');
    expect(last.live!.parts[3]).to.include({ title: 'Late' });
    expect([last.live!.parts.length, last.live!.parts[4] === parts[4]]).to.eql([501, true]);
  });
});
