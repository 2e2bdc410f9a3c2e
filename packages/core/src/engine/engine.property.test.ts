import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { createEngine, emptyConversation, reduceConversation } from '../index.js';
import { isSpinning, outputEvent } from '../testing/arbitraries.js';
import { manualRunner, settle } from '../testing/manual-runner.js';

/** `back` picks an earlier run, so that finished runners go on making noise. */
const action = fc.record({
  what: fc.oneof(
    { weight: 3, arbitrary: outputEvent },
    {
      weight: 3,
      arbitrary: fc.constantFrom(
        'send',
        'send',
        'stop',
        'complete',
        'throw',
        'end',
        'start',
        'ask',
        'allow',
        'deny',
        'regenerate',
        'resume',
      ),
    },
  ),
  back: fc.constantFrom(0, 0, 0, 1, 2),
  waits: fc.boolean(),
});

async function play(actions) {
  const { runner, runs } = manualRunner();
  const engine = createEngine({ runner });
  const log = [];
  engine.events.subscribe((event) => log.push(event));
  const sent = [];
  const command = (value) =>
    void engine
      .dispatch(value)
      .catch(({ code }) => expect(code).to.be.oneOf(['busy', 'not-found']));

  for (const [index, { what, back, waits }] of actions.entries()) {
    const run = runs.at(-1 - back);
    const askId = engine.conversation.asks[0]?.id ?? 'none';
    if (typeof what === 'object') run?.output.next(what);
    if (what === 'send')
      command({ type: 'send', prompt: { id: `p${sent.push(`p${sent.length + 1}`)}`, text: 'hi' } });
    if (what === 'stop' || what === 'regenerate' || what === 'resume') command({ type: what });
    if (what === 'allow' || what === 'deny')
      command({ type: 'answer', askId, answer: { approved: what === 'allow' } });
    if (what === 'complete') run?.output.complete();
    if (what === 'throw') run?.output.error(new Error('boom'));
    if (what === 'end') run?.output.next({ type: 'run.ended', outcome: 'done' });
    if (what === 'start') run?.output.next({ type: 'run.started' });
    if (what === 'ask') void run?.context.ask({ id: `q${index}`, kind: 'approval', callId: 'a' });
    if (waits) await settle();
  }
  await settle();
  await engine.dispatch({ type: 'queue.resume' });
  while (engine.conversation.run) await engine.dispatch({ type: 'stop' });
  return { log, sent, runs, conversation: engine.conversation };
}

const forAnyOrder = (seed: number, check) => () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(action, { maxLength: 60, size: 'max' }),
      async (actions) => void check(await play(actions)),
    ),
    { seed, numRuns: 150 },
  );

it(
  'ends each run exactly once, before the next starts',
  forAnyOrder(1, ({ log }) => {
    const life = log
      .filter(({ type }) => type.startsWith('run.'))
      .map(({ type, runId }) => [type, runId]);
    const runIds = [...new Set(life.map(([, runId]) => runId))];
    expect(life).to.deep.equal(
      runIds.flatMap((runId) => [
        ['run.started', runId],
        ['run.ended', runId],
      ]),
    );
  }),
);

it(
  'leaves nothing spinning',
  forAnyOrder(2, ({ conversation, runs }) => {
    expect(conversation).to.deep.include({ live: null, asks: [], queue: [] });
    expect(
      [...conversation.messages, ...conversation.shelved]
        .flatMap(({ parts }) => parts)
        .filter(isSpinning),
    ).to.deep.equal([]);
    expect(runs.filter(({ context }) => !context.signal.aborted)).to.deep.equal([]);
  }),
);

it(
  'sends each prompt once, in order',
  forAnyOrder(3, ({ log, sent }) => {
    expect(
      log.filter(({ type }) => type === 'message.added').map(({ message }) => message.id),
    ).to.deep.equal(sent);
  }),
);

it(
  'is rebuilt by its log, in which a replayed event changes nothing',
  forAnyOrder(4, ({ log, conversation }) => {
    let state = emptyConversation;
    for (const [index, event] of log.entries()) {
      state = reduceConversation(state, JSON.parse(JSON.stringify(event)));
      expect(
        log.slice(Math.max(0, index - 5), index + 1).reduce(reduceConversation, state),
      ).to.equal(state);
    }
    expect(state).to.deep.equal(conversation);
  }),
);
