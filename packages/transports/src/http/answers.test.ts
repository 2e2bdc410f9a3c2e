import { describe, it } from 'node:test';
import { expect } from 'chai';
import { httpRunner, toResponse } from '#sources';
import { open, serve, until } from '../testing/sessions.js';

const schema = {
  type: 'object',
  properties: { city: { type: 'string' }, note: { type: ['string', 'null'], default: null } },
  required: ['city'],
};

describe('a backend that asks in our own events', () => {
  const call = [
    { type: 'tool.start', callId: 'c', name: 'book' },
    { type: 'tool.ready', callId: 'c', input: {} },
  ];
  const responses = [
    [{ type: 'ask.opened', ask: { id: 'trip', kind: 'form', schema } }],
    [...call, { type: 'ask.opened', ask: { id: 'pay', kind: 'approval', callId: 'c' } }],
    [{ type: 'tool.end', callId: 'c', output: 'ok' }, 'Booked.'],
  ];

  for (const backend of ['auto', 'plain']) {
    it(`gets the answer to a form and to an approval, with the ${backend} body`, async (test) => {
      const { url, requests } = await serve(test, (_, count) => toResponse(responses[count - 1]));
      const { session, now, asked, ended } = open(test, { runner: httpRunner({ url, backend }) });
      await session.send('Plan a trip');
      expect((await asked()).schema).to.eql(schema);
      await session.answer('trip', { output: { city: 'Oslo' } });
      await until(() => now().asks[0]?.id === 'pay');
      await session.answer('pay', { approved: true });
      expect((await ended()).text).to.equal('Booked.');
      expect(now().messages[1].parts.map((part) => part.state ?? part.type)).to.eql([
        'done',
        'text',
      ]);
      expect(requests.map(({ body }) => body.answers)).to.eql([
        undefined,
        [{ askId: 'trip', approved: true, output: { city: 'Oslo' } }],
        [{ askId: 'pay', callId: 'c', approved: true }],
      ]);
      expect(requests[2].body.prompt).to.equal('Plan a trip');
    });
  }
});

describe('an AG-UI interrupt with a schema', () => {
  async function interrupted(test, responseSchema) {
    const { url, requests } = await serve(test, ({ body: { threadId, runId, resume } }) => {
      const interrupts = [{ id: 'i', reason: 'input_required', message: 'Where?', responseSchema }];
      const outcome = resume ? { type: 'success' } : { type: 'interrupt', interrupts };
      const events = [
        { type: 'RUN_STARTED', threadId, runId },
        { type: 'TEXT_MESSAGE_CHUNK', messageId: runId, delta: 'Well.' },
        { type: 'RUN_FINISHED', threadId, runId, outcome },
      ];
      return new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    });
    const { session, asked, ended } = open(test, { runner: httpRunner(url) });
    await session.send('Plan a trip');
    const { kind } = await asked();
    return async (answer) => {
      await session.answer('i', answer);
      await ended();
      return [kind, requests[1].body.resume[0]];
    };
  }

  it('is a form, whose output is the payload', async (test) => {
    const answer = await interrupted(test, schema);
    const payload = { city: 'Oslo' };
    expect(await answer({ output: payload })).to.eql([
      'form',
      { interruptId: 'i', status: 'resolved', payload },
    ]);
  });

  it('is cancelled when it is declined', async (test) => {
    const answer = await interrupted(test, { type: 'boolean' });
    expect(await answer({ approved: false })).to.eql([
      'form',
      { interruptId: 'i', status: 'cancelled' },
    ]);
  });

  it('is an approval if yes or no is all that it needs', async (test) => {
    const properties = { approved: { type: 'boolean' }, reason: { type: 'string' } };
    const answer = await interrupted(test, { type: 'object', properties, required: ['approved'] });
    const [kind, { payload }] = await answer({ approved: false });
    expect([kind, payload]).to.eql(['approval', { approved: false }]);
  });
});

describe("an AG-UI agent's state", () => {
  it("keeps the user's edit, which the follow-up carries and the next patch builds on", async (test) => {
    const { url, requests } = await serve(test, ({ body: { threadId, runId, resume } }) => {
      const change = resume
        ? { op: 'remove', path: '/items/0' }
        : { op: 'add', path: '/items/-', value: 'eggs' };
      const outcome = resume
        ? undefined
        : { type: 'interrupt', interrupts: [{ id: 'i', reason: 'confirm' }] };
      const events = [
        { type: 'RUN_STARTED', threadId, runId },
        { type: 'STATE_DELTA', delta: [change] },
        { type: 'TEXT_MESSAGE_CHUNK', messageId: runId, delta: 'Well.' },
        { type: 'RUN_FINISHED', threadId, runId, outcome },
      ];
      return new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    });
    const { session, now, asked, ended } = open(test, { runner: httpRunner(url) });
    await session.setState({ items: [] });
    await session.send('Add eggs');
    await asked();
    await session.setState({ items: ['milk', ...now().info.state.items] });
    await session.answer('i', { approved: true });
    await ended();
    expect(requests.map(({ body }) => body.state.items)).to.eql([[], ['milk', 'eggs']]);
    expect(now().info.state).to.eql({ items: ['eggs'] });
  });
});
