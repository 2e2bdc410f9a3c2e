import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createEngine, isAgentEvent, readableBy } from '../index.js';
import { manualRunner, settle } from '../testing/manual-runner.js';

const trip = {
  type: 'object',
  properties: { city: { type: 'string' }, nights: { type: 'integer', minimum: 1 } },
  required: ['city'],
};

async function asking(schema: object = trip) {
  const { runner, runs } = manualRunner();
  const engine = createEngine({ runner });
  await engine.dispatch({ type: 'send', prompt: { id: 'p', text: 'Plan a trip' } });
  await settle();
  const answered = runs[0].context.ask({ id: 'f', kind: 'form', title: 'Where to?', schema });
  const answer = (answer) =>
    engine.dispatch({ type: 'answer', askId: 'f', answer }).catch((error) => error.message);
  return { engine, answered, answer };
}

describe('an ask of the kind form', () => {
  it('refuses what does not fit its schema, names the field, and keeps waiting', async () => {
    const { answer, answered } = await asking();
    expect(await answer({ output: { city: 'Oslo', nights: 0 } })).to.match(
      /form\. nights: 0 is less/,
    );
    expect(await answer({ approved: true })).to.include('"city"');
    await answer({ output: { city: 'Oslo', nights: 2 } });
    expect(await answered).to.eql({ approved: true, output: { city: 'Oslo', nights: 2 } });
  });

  it('counts one of two answers that are sent together', async () => {
    const { answer, answered } = await asking();
    const results = await Promise.all(['Oslo', 'Rome'].map((city) => answer({ output: { city } })));
    expect(results.filter(Boolean)).to.eql(['That request is no longer waiting for an answer.']);
    expect((await answered).output.city).to.equal(results[0] ? 'Rome' : 'Oslo');
  });

  it('passes on no output when it is declined', async () => {
    const { answer, answered } = await asking();
    await answer({ approved: false, output: { nights: 'unchecked' } });
    expect(await answered).to.eql({ approved: false });
  });

  it('can be declined by a client of version 1', async () => {
    const { engine, answer, answered } = await asking();
    const { ask } = readableBy(1, { type: 'ask.opened', ask: engine.conversation.asks[0] });
    await answer({ optionId: ask.options[0].id });
    expect(await answered).to.eql({ approved: false });
  });

  it('passes over a pattern that JavaScript cannot read, and names a broken reference', async () => {
    const foreign = await asking({ type: 'string', pattern: '(?P<code>\\d+)' });
    expect(await foreign.answer({ output: '12' })).to.equal(undefined);
    const broken = await asking({ $ref: '#/$defs/gone' });
    expect(await broken.answer({ output: 1 })).to.match(/schema cannot be used.*gone/);
  });

  it('needs a schema', () => {
    expect(isAgentEvent({ type: 'ask.opened', ask: { id: 'f', kind: 'form' } })).to.equal(false);
  });
});
