import { describe, it } from 'node:test';
import { expect } from 'chai';
import { outline, recordingsOf } from '../../testing/recordings.js';
import { read, sse } from '../../testing/streams.js';

const answers = { Hi: 'Hello there.', Weather: 'First half, second half.', Book: 'For how many?' };
const errors = { Fail: /overloaded/, wrong: /method/i, cannot: /streaming/i };

describe('what the A2A servers sent', () => {
  for (const [name, body] of Object.entries(recordingsOf('a2a'))) {
    it(name, async () => {
      const [, prompt, manner] = name.split(' ');
      const reply = await read(body);
      expect(reply.text).to.equal(answers[prompt] ?? '');
      expect(reply.thinking).to.equal(
        manner === 'streamed' && prompt !== 'Hi' ? 'Looking it up' : '',
      );
      expect(reply.error?.message ?? '').to.match(errors[prompt] ?? /^$/);
      expect(reply.of('custom').map(({ data }) => data)).to.eql(
        prompt === 'Weather' ? [{ celsius: 18 }] : [],
      );
    });
  }
});

describe('A2A', () => {
  const status = (state, text?) => ({
    kind: 'status-update',
    taskId: 't',
    status: { state, message: text && { role: 'agent', parts: [{ kind: 'text', text }] } },
  });
  const artifact = (...parts) => ({
    kind: 'artifact-update',
    taskId: 't',
    artifact: { artifactId: 'a', parts },
  });
  const tokens = [
    status('working', 'Looking it up'),
    status('working', 'It'),
    status('working', ' rains.'),
  ];

  it('takes what was said while working for the answer, once, if nothing else is', async () => {
    const text = { text: 'It rains.' };
    for (const ending of [
      [status('completed')],
      [artifact(text), status('completed', text.text)],
    ]) {
      expect(outline(await read(sse(...tokens, ...ending)))).to.eql([
        '(Looking it up)',
        'It rains.',
      ]);
    }
  });

  it('replaces an artifact that comes again, and shows files and lone data', async () => {
    const file = { kind: 'file', file: { bytes: 'aGk=', mimeType: 'text/plain', name: 'hi.txt' } };
    const reply = await read(
      sse(artifact({ text: 'Draft' }), artifact({ text: 'Final' }, file), status('completed')),
    );
    expect([reply.text, reply.of('file')[0].url]).to.eql(['Final', 'data:text/plain;base64,aGk=']);
    expect((await read(sse(artifact({ data: { n: 1 } }), status('completed')))).text).to.include(
      '"n": 1',
    );
  });

  it('tells a cancelled, a rejected and an unfinished task from a finished one', async () => {
    expect((await read(sse(...tokens, status('canceled')))).outcome).to.equal('interrupted');
    expect((await read(sse(status('rejected')))).error.code).to.equal('rejected');
    expect((await read(sse(...tokens))).error.code).to.equal('cut-off');
  });

  it("reads the objects of the 1.0 SDK's client", async () => {
    const message = { role: 2, parts: [{ content: { $case: 'text', value: 'Done.' } }] };
    const value = { taskId: 't', status: { state: 3, message } };
    const reply = await read([{ payload: { $case: 'statusUpdate', value } }]);
    expect(reply).to.include({ text: 'Done.', outcome: 'done' });
  });
});
