import { describe, it } from 'node:test';
import { expect } from 'chai';
import { outline, recordingsOf } from '../../testing/recordings.js';
import { read } from '../../testing/streams.js';

const opening = ['(A tool knows.)', 'Let me check. '];
const expected = {
  Weather: [...opening, 'get_weather {"city":"Oslo"} done: 18 °C', 'The tool said: 18 °C'],
  Refund: [
    ...opening,
    'transfer_to_Billing {} done: Billing',
    'The tool said: {"assistant":"Billing"}',
  ],
  Book: [...opening, 'book_table {"guests":2} interrupted'],
};

describe('what the OpenAI Agents SDK sent', () => {
  const recorded = recordingsOf('openai-agents');
  for (const [name, body] of Object.entries(recorded)) {
    const [prompt] = name.split(' ');
    const seen = (reply) => outline(reply).map((line) => line.replace('": "', '":"'));

    it(name, async () => {
      const reply = await read(body);
      const calls = prompt === 'Book' ? 1 : 2;
      expect(seen(reply)).to.eql(expected[prompt]);
      expect(reply).to.deep.include({ outcome: 'done', diagnostics: [] });
      expect(reply.usage).to.include({ inputTokens: 10 * calls, outputTokens: 5 * calls });
    });

    it(`${name}, from a server that relays only the items`, async () => {
      const items = body.split('\n').filter((line) => line.includes('run_item_stream_event'));
      // Python sends a call's item ahead of the text that led to it.
      expect(seen(await read(items.join('\n')))).to.have.members(expected[prompt]);
    });
  }

  it('names the agent that took over, and asks for an approval', async () => {
    expect((await read(recorded.Refund)).of('tool')[0].title).to.equal('Handed over to Billing');
    const { ask } = (await read(recorded.Book)).events.find(({ ask }) => ask);
    expect(ask).to.deep.include({ kind: 'approval', name: 'book_table', input: { guests: 2 } });
  });

  it('is cut off while a model is speaking', async () => {
    const reply = await read(recorded.Weather.split('\n').slice(0, 5).join('\n'));
    expect(reply.error.code).to.equal('cut-off');
  });
});
