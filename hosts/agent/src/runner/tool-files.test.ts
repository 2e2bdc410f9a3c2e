import { describe, it } from 'node:test';
import { expect } from 'chai';
import { startModelServer } from '../../../../test/support/model-server.js';
import { anthropicModel, createAgent, openaiModel, toolFile } from '../index.js';
import { chatWith } from '../testing/chat.js';

const data =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';
const screenshot = {
  name: 'screenshot',
  description: 'Takes one.',
  parameters: { type: 'object', properties: {} },
  run: (_input, { emit, callId }) =>
    emit(toolFile({ url: `data:image/png;base64,${data}`, mediaType: 'image/png' }, callId)),
};

describe("a tool's image", () => {
  for (const client of [anthropicModel, openaiModel]) {
    it(`reaches ${client.name}, and each request still extends the last`, async (t) => {
      const call = { thinking: 'Let me look.', calls: [{ name: 'screenshot', input: {} }] };
      const server = await startModelServer(call, call);
      t.after(server.close);
      let count = 0;
      const model = client({ baseUrl: server.baseUrl, model: 'test-model', apiKey: 'k' });
      const news = () => ({ Count: String(count++) });
      const chat = chatWith(createAgent({ model, tools: [screenshot], news }));
      expect((await chat.send('Look twice.')).outcome).to.equal('done');
      expect((await chat.send('Thanks.')).outcome).to.equal('done');

      const withoutMarks = (key, value) => (key === 'cache_control' ? undefined : value);
      const sent = server.requests.map(({ body }) => JSON.stringify(body.messages, withoutMarks));
      expect(sent.map((text) => text.split(data).length - 1)).to.deep.equal([0, 1, 2, 2]);
      for (const [index, text] of sent.slice(1).entries())
        expect(text).to.include(sent[index].slice(0, -1));
    });
  }
});
