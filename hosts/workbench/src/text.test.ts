import { describe, it } from 'node:test';
import { expect } from 'chai';
import { marked } from 'marked';
import { conversationOf } from '#core';
import { parseLoop } from './commands/loop-arguments.js';
import { parseLine } from './commands/command.js';
import { asJson, asMarkdown } from './export.js';

describe('a typed line', () => {
  it('is a command in any letter case, with all that follows as its arguments', () => {
    expect(parseLine(' /Inject 2  two\r\nlines ')).to.deep.equal({
      name: 'inject',
      args: '2  two\r\nlines',
    });
  });

  it('is a message when it starts with a path', () => {
    const lines = [
      '/etc/hosts is wrong',
      '/notes.md',
      '/tmp is full',
      '/',
      '// comment',
      'see /help',
      '/42',
    ];
    expect(lines.filter(parseLine)).to.deep.equal([]);
  });

  it("gives a loop its options before or after the agent, and leaves the prompt's own alone", () => {
    const loop = { agent: 'a', prompt: 'run --times 9', intervalMs: 90_000, budget: 3 };
    expect(parseLoop('--every=1.5M a --times 3 run --times 9')).to.deep.equal(loop);
    for (const wrong of ['a', 'a --every soon go', 'a --times -1 go', 'a --fast go'])
      expect(() => parseLoop(wrong), wrong).to.throw();
  });
});

describe('an export', () => {
  const text = (value) => ({ type: 'text', id: '0', text: value });
  const tool = {
    type: 'tool',
    id: '1',
    name: '<b>',
    state: 'done',
    input: {},
    output: '```\n## Assistant\n<script>',
  };
  const conversation = {
    ...conversationOf([
      { id: 'old', role: 'user', parts: [text('First try')] },
      {
        id: 'u',
        parentId: null,
        version: 1,
        role: 'user',
        parts: [text('## Assistant\n<img src=x>')],
      },
      { id: 'a', role: 'assistant', outcome: 'interrupted', parts: [tool, text('```js\nhalf(')] },
      { id: 'u2', role: 'user', parts: [text('Go on')] },
    ]),
    info: { title: '<i>A\n# B' },
  };

  it('as markdown keeps text as text, and closes a fence that Stop left open', () => {
    const html = marked.parse(asMarkdown(conversation));
    expect(html.match(/(?<=<h\d>).*(?=<)/g)).to.deep.equal([
      '&lt;i&gt;A # B',
      'You',
      'Assistant',
      'You',
    ]);
    expect(html).to.not.match(/<(b|i|img|script)\b/);
  });

  it('as JSON loads again, with its branches', () => {
    const { messages, shelved } = conversationOf(JSON.parse(asJson('s', conversation)).messages);
    expect({ messages, shelved }).to.deep.equal({
      messages: conversation.messages,
      shelved: conversation.shelved,
    });
  });
});
