// What the real Claude Code, Codex and pi printed, against a scripted model.
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { outline, recordingsOf } from '../testing/recordings.js';
import { read } from '../testing/streams.js';

/** Reads a recording with nothing declared, and expects nothing to be skipped. */
async function replyIn(body) {
  const reply = await read(body);
  expect(reply.diagnostics).to.deep.equal([]);
  return { ...reply, lines: outline(reply), notices: reply.of('notice').map(({ text }) => text) };
}

/** A recording as far as the first line that holds `text`. */
const upTo = (body, text) => body.slice(0, body.indexOf('\n', body.indexOf(text)) + 1);

const missing = "ls: cannot access 'missing': No such file or directory";

describe('the real Claude Code', () => {
  const bodies = recordingsOf('claude-code');

  for (const name of ['work', 'work in deltas', 'work as one array']) {
    it(`shows each step once: ${name}`, async () => {
      const { lines, usage, outcome } = await replyIn(bodies[name]);
      expect(lines).to.deep.equal([
        '(The file knows.)',
        'Let me look.',
        'Read {"file_path":"hello.txt"} done: 1\thello\n2\t',
        `Bash {"command":"ls missing"} failed: Exit code 2\n${missing}`,
        'It says hello.',
      ]);
      expect([outcome, usage.inputTokens, usage.outputTokens]).to.deep.equal(['done', 3000, 300]);
    });
  }

  it("gives a sub-agent's steps, its bare report and its tokens", async () => {
    const { of, usage } = await replyIn(bodies['sub-agent']);
    const [call] = of('tool');
    expect([call.output, outline(call).length]).to.deep.equal(['Found it.', 1]);
    expect(usage.inputTokens).to.equal(4000);
  });

  it('keeps a sub-agent in the background open until it ends, and counts its cost once', async () => {
    const body = bodies['sub-agent in the background'];
    const { of, usage, text } = await replyIn(body);
    expect(of('tool')[0]).to.include({ state: 'done', output: 'Waiting.' });
    expect([usage.cost.amount, text.endsWith('It says hello.')]).to.deep.equal([0.006, true]);
    expect((await read(upTo(body, 'async_launched'))).of('tool')[0].state).to.equal('interrupted');
  });

  it('tells a call that was not allowed from one that failed', async () => {
    expect((await replyIn(bodies.denied)).of('tool')[0].state).to.equal('denied');
  });

  it('notes a retry, and names what ended a run', async () => {
    expect(await replyIn(bodies.retried)).to.deep.include({
      outcome: 'done',
      notices: ['Retrying the request.'],
    });
    expect((await replyIn(bodies['out of turns'])).error.message).to.include('number of turns');
    const { error, text } = await replyIn(bodies.refused);
    expect([error.message, text]).to.deep.equal(['API Error: 400 No such model.', '']);
  });
});

describe('the real Codex', () => {
  const bodies = recordingsOf('codex');

  it('shows its plan, commands, edits and usage', async () => {
    const { of, text, usage } = await replyIn(bodies.work);
    expect(of('plan').map(({ entries }) => entries[0].text)).to.deep.equal(['Read it']);
    expect(of('tool').map(({ name, state, output }) => [name, state, output])).to.deep.equal([
      ['shell', 'done', 'hello\n'],
      ['shell', 'failed', `${missing}\n`],
      ['edit', 'done', undefined],
    ]);
    expect([text, usage.outputTokens]).to.deep.equal(['It says hello.', 150]);
  });

  it('fails with the cause after its retries', async () => {
    const { error, notices } = await replyIn(bodies.refused);
    expect(error.message).to.include('404 Not Found');
    expect(notices[0]).to.include('Reconnecting');
  });
});

describe('the real pi', () => {
  const bodies = recordingsOf('pi');

  it('shows each step once', async () => {
    const { lines, usage, outcome } = await replyIn(bodies.work);
    expect(lines).to.deep.equal([
      '(The file knows.)',
      'Let me look.',
      'read {"path":"hello.txt"} done: hello\n',
      `bash {"command":"ls missing"} failed: ${missing}\n`,
      'It says hello.',
    ]);
    expect([outcome, usage.inputTokens]).to.deep.equal(['done', 3000]);
  });

  it('succeeds when a retry does', async () => {
    const { outcome, text } = await replyIn(bodies.retried);
    expect([outcome, text]).to.deep.equal(['done', 'It says hello.']);
  });

  it("fails with the provider's words when no retry helps, or none comes", async () => {
    expect((await replyIn(bodies['retried in vain'])).error.message).to.equal('Overloaded');
    expect((await replyIn(bodies.refused)).error.message).to.equal('No such model.');
    const cutShort = await replyIn(upTo(bodies.retried, 'auto_retry_start'));
    expect([cutShort.error.message, cutShort.notices]).to.deep.equal([
      'Overloaded',
      ['Retrying the request.'],
    ]);
  });
});
