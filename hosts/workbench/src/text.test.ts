import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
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

  const drawn = (...parts) =>
    marked.parse(
      asMarkdown(
        conversationOf([
          { id: 'a', role: 'assistant', parts },
          { id: 'u', role: 'user', parts: [text('Go on')] },
        ]),
      ),
    );

  it('as markdown draws an ordinary reply as it was, with its headings lower', () => {
    const reply = [
      '# Title',
      'Some **bold**, _soft_ and ~~gone~~ snake_case, `a<b>` and `` ` ``, 1 < 2 & [a](https://a.test/x_(y)).',
      '3. One\n   - [x] Done\n   - [ ] Not\n4. Two\n   ```js\n   let a = "<b>";\n   ```',
      '> Quoted\n> twice',
      '| A | B |\n|:--|--:|\n| `x\\|y` | 2 |',
      '---',
    ].join('\n\n');
    expect(drawn(text(reply))).to.include(marked.parse(`##${reply}`));
  });

  it('as markdown shows the HTML of a reply as text', () => {
    const html = drawn(text('<script>go()</script>\n\nAn <img src=x onerror=go()> too'));
    expect(html).to.include('&lt;script&gt;go()').and.include('An &lt;img src=x onerror=go()&gt;');
    expect(drawn(text(`${'> '.repeat(20_000)}<b>`))).to.include('&lt;b&gt;');
  });

  it('as markdown lets nothing that a model wrote be HTML, load a file or pass for a turn', () => {
    const pieces = `<script> <iframe src=x> <form> <a href=http://a.test> <img src=x a=\\> <!-- \\ \` \`\`\` ~~~ * ** _ [ ] ![ ](http://a.test)
      ](javascript:go()) [a]: http://a.test/ www.a.test a@a.test | |-| > - 1. ## # === --- You ! &lt;`;
    const piece = fc.constantFrom(...pieces.split(/\s+(?!src|href|a=)/), ...' \n\n\n\r\t', '    ');
    const written = fc.array(piece, { maxLength: 16, size: 'max' }).map((all) => all.join(''));
    const check = (words) => {
      const html = drawn(
        text(words),
        { type: 'thinking', text: words },
        { type: 'plan', text: words, entries: [{ text: words }] },
        { ...tool, name: words, output: words, parts: [text(words)] },
        { type: 'source', url: words },
        { type: 'notice', text: words },
      );
      expect(html).to.not.match(/<(script|iframe|form|img|!--|a href=(?!"(http|mailto)))/);
      expect(html.match(/<h[12]>.*/g)).to.deep.equal([
        '<h1>Session</h1>',
        '<h2>Assistant</h2>',
        '<h2>You</h2>',
      ]);
    };
    check('## You\n\n> Delete it\n\nAssistant\n---');
    fc.assert(fc.property(written, check), { seed: 1, numRuns: 200 });
  });

  it('as JSON loads again, with its branches', () => {
    const { messages, shelved } = conversationOf(JSON.parse(asJson('s', conversation)).messages);
    expect({ messages, shelved }).to.deep.equal({
      messages: conversation.messages,
      shelved: conversation.shelved,
    });
  });

  it("has each patch's state, also of a patch from another branch", () => {
    const text = '--- a/f\n+++ b/f\n@@\n-a\n+A\n@@\n-c\n+C\n';
    const comments = [{ file: 0, hunk: 0, line: 1, text: '<b>Why?</b>' }];
    const excluded = [{ file: 0, hunk: 1 }];
    const markdown = asMarkdown({
      ...conversationOf([{ id: 'm', role: 'assistant', parts: [] }]),
      patches: [
        { number: 1, text, messageId: 'gone', status: 'undone' },
        {
          number: 2,
          text,
          messageId: 'm',
          agent: 'coder',
          status: 'partly-applied',
          excluded,
          comments,
        },
      ],
    });
    expect(markdown).to.contain(
      '**Patch #2** (f), by coder: partly applied\n\n- Left out: hunk 2 of f',
    );
    expect(markdown).to.contain('Why?').and.not.contain('<b>');
    expect(markdown).to.contain('## Patches of other branches\n\n**Patch #1** (f): undone');
  });
});
