import { describe, it } from 'node:test';
import { expect } from 'chai';
import { NEVER, finalize } from 'rxjs';
import { toResponse } from '#sources';
import { ownEvents } from '../testing/samples.js';
import { read } from '../testing/streams.js';

for (const format of ['sse', 'ndjson', 'ai-sdk']) {
  describe(`toResponse as ${format}`, () => {
    it('reads back as what was written', async () => {
      const { text, thinking, calls, outcome, diagnostics } = await read(
        toResponse(ownEvents, { format }),
      );
      expect([text, thinking, outcome, diagnostics]).to.deep.equal(['Héllo 🌍', 'Hmm', 'done', []]);
      expect(calls).to.deep.equal([{ name: 'look', input: { q: 'a' } }]);
    });

    it('mends nulls, and reports what it cannot mend', async () => {
      const reported = [];
      const events = [
        'a',
        { type: 'message.delta', kind: null, delta: null, partId: null },
        { type: 'message.delta', delta: 1 },
        { type: 'tool.start', callId: 7, name: null, title: null },
        { type: 'tool.end', callId: 7, output: { kept: null }, error: null },
        { type: 'tool.start', callId: null },
        null,
      ];
      const reply = await read(
        toResponse(events, { format, onDiagnostic: ({ code }) => reported.push(code) }),
      );
      expect([reply.text, reply.diagnostics]).to.deep.equal(['a1', []]);
      expect(reply.of('tool')[0]).to.deep.include({
        callId: '7',
        state: 'done',
        output: { kept: null },
      });
      expect(reported).to.deep.equal(['malformed-event', 'unknown-event']);
    });

    it('states an error for a run with no content', async () => {
      expect((await read(toResponse([], { format }))).error.message).to.match(/without a reply/);
    });

    it('ends with the error that the source throws, in the words chosen for it', async () => {
      async function* failing() {
        yield 'So far';
        throw new Error('secret');
      }
      const { text, error } = await read(
        toResponse(failing(), { format, onError: () => 'Try again' }),
      );
      expect([text, error.message]).to.deep.equal(['So far', 'Try again']);
    });

    it('shows signs of life, and stops the source when the client hangs up', async () => {
      let isStopped = false;
      const source = NEVER.pipe(finalize(() => (isStopped = true)));
      const reader = toResponse(source, { format, keepAlive: 1 }).body.getReader();
      await reader.read();
      expect(new TextDecoder().decode((await reader.read()).value)).to.match(
        /^(: keep-alive\n)?\n$/,
      );
      await reader.cancel();
      expect(isStopped).to.equal(true);
    });
  });
}
