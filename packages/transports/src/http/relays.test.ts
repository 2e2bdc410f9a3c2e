import { describe, it } from 'node:test';
import { expect } from 'chai';
import { httpRunner } from '#sources';
import { recordingsOf } from '#protocols/testing/recordings.js';
import { named, openStream } from '#protocols/testing/streams.js';
import { open, until } from '../testing/sessions.js';

/** A chat with a route that gives these bodies in turn, and the requests that it got. */
function chatWith(test, ...answers) {
  const requests = [];
  const fetch = async (_, { body }) => new Response(answers[requests.push(JSON.parse(body)) - 1]);
  return { ...open(test, { runner: httpRunner({ url: '/', fetch }) }), requests };
}

const [graphs, chains, agents] = ['langgraph', 'langchain', 'openai-agents'].map(recordingsOf);
const booked = named(['updates', { agent: { messages: [{ type: 'ai', content: 'Booked.' }] } }]);

describe("a route that relays a framework's stream", () => {
  const paused = {
    astream: graphs['agent Book mixed python'],
    astream_events: chains['events Book python'],
  };
  for (const [name, body] of Object.entries(paused)) {
    it(`gets the answer to an interrupt in ${name} as \`command\``, async (test) => {
      const chat = chatWith(test, body, booked);
      await chat.session.send('Book');
      const { id } = await chat.asked();
      await chat.session.answer(id, { approved: true });
      expect((await chat.ended()).text).to.equal('Let me check. Booked.');
      expect(chat.requests.map(({ command }) => command)).to.eql([
        undefined,
        { resume: { [id]: true } },
      ]);
    });
  }

  const schema = { type: 'object', properties: { seat: { type: 'string' } } };
  const inbox = [{ action_request: { action: 'send', args: {} } }];
  const actions = {
    action_requests: [
      { name: 'a', args: {} },
      { name: 'b', args: {} },
    ],
  };
  for (const [name, value, output, resume] of [
    ['text', 'What is your name?', { answer: 'Ada' }, 'Ada'],
    ['a form', { schema }, { seat: '2A' }, { seat: '2A' }],
    ['an inbox request', inbox, undefined, [{ type: 'accept', args: null }]],
    ['two actions', actions, undefined, { decisions: [{ type: 'approve' }, { type: 'approve' }] }],
  ]) {
    it(`answers an interrupt that wants ${name}`, async (test) => {
      const chat = chatWith(
        test,
        named(['updates', { __interrupt__: [{ id: 'i', value }] }]),
        booked,
      );
      await chat.session.send('Hi');
      await chat.asked();
      for (const { id } of chat.now().asks)
        await chat.session.answer(id, { approved: true, output });
      await chat.ended();
      expect(chat.requests[1].command).to.eql({ resume: { i: resume } });
    });
  }

  it('warns of an approval of the Agents SDK, which it cannot answer', async (test) => {
    const reply = await chatWith(test, agents.Book).say('Book');
    expect(reply.of('notice')[0].text).to.include('book_table');
  });

  const running = { LangChain: chains['events Weather ndjson'], 'the Agents SDK': agents.Weather };
  for (const [name, body] of Object.entries(running)) {
    it(`hangs up on ${name} at Stop`, async (test) => {
      const source = openStream(body.slice(0, body.indexOf('\n', body.indexOf('get_weather'))));
      const chat = chatWith(test, source.stream);
      await chat.session.send('Weather');
      await chat.heard('Let me check. ');
      await chat.session.stop();
      expect(await until(() => source.isCancelled)).to.equal(true);
    });
  }
});
