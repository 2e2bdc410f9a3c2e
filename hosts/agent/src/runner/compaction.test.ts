import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createEngine } from '#core';
import { say } from '#core/testing/manual-runner.js';
import { createAgent, toolFile } from '../index.js';
import { chatWith, partsOf } from '../testing/chat.js';
import { partsInContext, summaryInstruction } from './compaction.js';

const file = (name, mediaType = 'image/png', length = 100_000) => ({
  name,
  mediaType,
  url: `data:${mediaType};base64,${'A'.repeat(length)}`,
});

/** An agent whose provider answers 413 above `limit`. `seen` has the files of each answered request. */
function chatOn(limit, options = {}, answer = () => [say('Fine.')]) {
  const seen = [];
  const counts = { refusals: 0, summaries: 0 };
  function model({ system, messages }) {
    if (JSON.stringify(messages).length > limit) {
      counts.refusals++;
      throw Object.assign(new Error('Request Entity Too Large'), { status: 413 });
    }
    if (system === summaryInstruction) return (counts.summaries++, [say('The gist.')]);
    seen.push(messages.flatMap((message) => partsOf(message, 'file')).map(({ name }) => name));
    return [{ type: 'message.start' }, ...answer(seen.length)];
  }
  const engine = createEngine({ runner: createAgent({ model, ...options }) });
  return { ...chatWith(engine), seen, counts };
}

describe('files that pile up in a history', () => {
  for (const [title, options, isRefused] of [
    ['are summarised before a request is too large', { requestBytes: 500_000 }, false],
    ['are summarised after a 413', {}, true],
  ] as const) {
    it(`${title}, and the model sees each turn's image`, async () => {
      const { send, seen, counts } = chatOn(550_000, options);
      for (let turn = 0; turn < 12; turn++) {
        // Each is the largest so far, and so the first that a search for a bad file would blame.
        const reply = await send('Look', { files: [file(`${turn}`, 'image/png', 100_000 + turn)] });
        expect([reply.outcome, seen.at(-1).at(-1)]).to.eql(['done', `${turn}`]);
      }
      expect((await send('And now?')).outcome).to.equal('done');
      expect([counts.summaries, counts.refusals > 0]).to.eql([2, isRefused]);
    });
  }

  it('are not summarised for the sake of a prompt that is over the limit by itself', async () => {
    const { send, seen, counts } = chatOn(Infinity, { requestBytes: 50_000 });
    await send('One');
    await send('Two', { files: [file('large')] });
    expect([seen.at(-1), counts.summaries]).to.eql([['large'], 0]);
  });

  it('are named to the user when a summary leaves them out', async () => {
    const { send } = chatOn(Infinity, { requestBytes: 150_000 });
    await send('One', { files: [file('notes.txt', 'text/plain', 400), file('a.png')] });
    const reply = await send('Two', {
      files: [file('kept.txt', 'text/plain', 400), file('b.png')],
    });
    expect(partsOf(reply, 'notice')[0].text).to.include(
      'The model no longer has "notes.txt" and an earlier image.',
    );
  });

  it("include a run's screenshots, of which the latest stay in the context", async () => {
    let shots = 0;
    const run = (_, { emit, callId }) => void emit(toolFile(file(`${++shots}`), callId));
    const tools = [{ name: 'shoot', description: '', parameters: {}, run }];
    const shoot = (callId) => [
      { type: 'tool.start', callId, name: 'shoot' },
      { type: 'tool.ready', callId, input: {} },
    ];
    const { engine, send, seen } = chatOn(Infinity, { requestBytes: 350_000, tools }, (call) =>
      call <= 5 ? shoot(`c${call}`) : [say('Done.')],
    );
    await send('Go');
    expect(seen.map(String)).to.eql(['', '1', '1,2', '1,2,3', '4', '4,5']);
    const parts = partsInContext(engine.conversation.messages);
    expect(partsOf({ parts }, 'file').map(({ name }) => name)).to.eql(['4', '5']);
  });
});
