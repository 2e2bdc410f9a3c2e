import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { createId } from '#core';
import { dialects, image } from '../support/provider-rules.js';
import { goodKey } from '../support/strict-provider.js';
import { until } from '../support/until.js';
import { call, openSession, partsOf, textOf, tool } from './session.js';

const tools = [
  tool('guarded', () => 'Ran', { needsApproval: true }),
  tool('endless', (_, { print }) => new Promise(() => print('Working'))),
];
const files = { 'notes.txt': `KEY=${goodKey}\n` };

/** Sends a prompt that the server answers with these turns, and does `meanwhile` once it can. */
async function play(session, turns, { prompt = {}, when = undefined, meanwhile = undefined } = {}) {
  const { engine, server } = session;
  server.turns.splice(0, Infinity, ...turns);
  await session.start('Go on', { id: createId(), ...prompt });
  // An agent without the tool is told so, and finishes by itself.
  if (when) await until(() => !engine.conversation.run || when(engine.conversation));
  if (when && engine.conversation.run) await meanwhile();
  return session.reply();
}

const isAsking = ({ asks }) => asks.length > 0;
const answering = (session, turn, approved) =>
  play(session, [turn], {
    when: isAsking,
    meanwhile: () => session.answer({ approved, reason: 'Because' }),
  });
const stopping = (session, turn, when) => play(session, [turn], { when, meanwhile: session.stop });
const writing = () => call('write', { path: `${createId()}.txt`, content: 'x' });
const pick = (list, n) => list[n % list.length];

const operations = {
  prompt: (session, n) => play(session, [{ thinking: n % 2 ? 'Hm.' : undefined, text: 'So. ' }]),
  tools: (session) =>
    play(session, [
      {
        thinking: 'Both.',
        text: 'Looking.',
        calls: [
          { name: 'read', input: { path: 'notes.txt' } },
          { name: 'fly', input: {} },
        ],
      },
    ]),
  note: (session, n) => play(session, [call('mem', { action: 'add', text: `Note ${n}` })]),
  subAgent: (session) => play(session, [call('agent', { task: 'Look' }), call('list')]),
  approval: (session, n) => answering(session, call('guarded'), n % 2 === 0),
  patch: (session, n) => answering(session, writing(), n % 3 > 0),
  steer: (session, n) =>
    play(session, [call('guarded'), call('list')], {
      when: isAsking,
      async meanwhile() {
        for (let count = 0; count <= n % 2; count++)
          await session.start('Also this', { id: createId(), steer: true });
        await session.answer({ approved: n % 3 > 0 });
      },
    }),
  stopInTool: (session) =>
    stopping(session, call('endless'), ({ live }) => partsOf(live, 'tool')[0]?.liveOutput),
  stopInApproval: (session) => stopping(session, writing(), isAsking),
  stopInReply: (session, n) =>
    stopping(
      session,
      {
        ...pick([{ thinking: 'Hm.', text: 'So' }, { text: 'So ' }, call('list')], n),
        then: 'hang',
      },
      ({ live }) => live.parts.some(({ type }) => type === 'text' || type === 'thinking'),
    ),
  failure: (session, n) =>
    play(session, [
      pick(
        [
          { instead: { status: 500, headers: { 'x-should-retry': 'false' } } },
          { ...call('list'), text: 'Half', then: 'overload' },
          { thinking: 'Only this.' },
          {},
          { instead: { status: 429, headers: { 'retry-after-ms': '0' } } },
        ],
        n,
      ),
    ]),
  refusal: (session, n) =>
    play(session, [{ ...call('list'), stop: pick(['refusal', 'max_tokens'], n) }]),
  file: (session, n) =>
    play(session, [], {
      prompt: { files: [image('good.png'), image('maybe.png', n % 3 ? `BAD ${n}` : 'fine')] },
    }),
  compaction: (session) => play(session, [{ text: 'word '.repeat(8000) }]),
  edit(session, n) {
    const prompts = session.engine.conversation.messages.filter(({ role }) => role === 'user');
    return play(session, [], { prompt: { replaces: pick(prompts, n)?.id } });
  },
  async regenerate({ engine, reply }) {
    if (engine.conversation.messages.length > 0) await engine.dispatch({ type: 'regenerate' });
    await reply();
  },
  async undo({ engine }, n) {
    const patch = pick(
      engine.conversation.patches.filter(({ status }) => status === 'applied'),
      n,
    );
    if (patch) await engine.dispatch({ type: 'patch.undo', patchId: patch.id });
  },
  model: (session, n) => session.update({ model: pick(['', 'small', 'plain'], n) }),
  agent: (session, n) => session.update({ agent: pick(['assistant', 'reviewer', 'scribe'], n) }),
  restart: (session) => session.restart(),
};

const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(operations)), fc.nat(29)), {
  minLength: 1,
  maxLength: 14,
  size: 'max',
});
const { SEED = 13, RUNS = 6 } = process.env;

describe(
  'after any sequence of operations, the next plain prompt is answered',
  { concurrency: true },
  () => {
    for (const [index, dialect] of Object.keys(dialects).entries()) {
      it(`on ${dialect}`, async (test) => {
        const property = fc.asyncProperty(steps, async (sequence) => {
          const session = await openSession(test, dialect, [], {
            tools,
            files,
            secrets: [goodKey],
          });
          session.server.window = 8000;
          for (const [name, n] of sequence) await operations[name](session, n);
          const reply = await play(session, []);
          expect([reply.error, textOf(reply)]).to.deep.equal([undefined, 'Fine.']);
          expect(
            JSON.stringify([session.server.requests, session.engine.conversation]),
          ).to.not.include(goodKey);
          session.server.close();
        });
        await fc.assert(property, { seed: Number(SEED) + index, numRuns: Number(RUNS) });
      });
    }
  },
);
