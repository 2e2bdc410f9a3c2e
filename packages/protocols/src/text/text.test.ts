import { describe, it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { Subject, from } from 'rxjs';
import { commandLines, splitThinkTags } from '#sources';
import { chatStream, chunk, cut, read, reduceAll, sse } from '../testing/streams.js';

const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
const delta = (text, partId) => ({ type: 'message.delta', kind: 'text', delta: text, partId });

/** Checks the parts that a text gives, however it is cut and whether or not its part has an id. */
function expectParts(operator, text, expected, outcome = 'done') {
  const partIds = fc.constantFrom(undefined, 'p');
  const property = fc.asyncProperty(sizes, partIds, async (cuts, partId) => {
    const events = [
      ...cut(text, cuts).map((piece) => delta(piece, partId)),
      { type: 'run.ended', outcome },
    ];
    const { parts } = await reduceAll(from(events).pipe(operator));
    const shown = parts.map((part) =>
      part.type === 'tool' ? [part.name, part.input] : [part.type, part.text],
    );
    expect(shown).to.deep.equal(expected);
  });
  return fc.assert(property, {
    seed: 3,
    numRuns: 20,
    examples: [
      [[1], undefined],
      [[1000], 'p'],
    ],
  });
}

describe('splitThinkTags', () => {
  const thought = (thinking, text) => [
    ['thinking', thinking],
    ['text', text],
  ];
  const cases = {
    'a pair of tags': ['<think>\na < b</think>\n\nHi', thought('\na < b', '\n\nHi')],
    'tags in capitals': ['<THINK>a</Think>b', thought('a', 'b')],
    'a lone closing tag': ['So.\n</think>Hi', thought('So.\n', 'Hi')],
    'a closing tag with nothing before it': ['</think>Hi', [['text', 'Hi']]],
    'tags in mid-text': ['a<think>b</think>c', [['text', 'a'], ...thought('b', 'c')]],
    'other tags that open the text': ['\n<Thinking>a</thinking>b', thought('a', 'b')],
    "Gemma's channel": ['<|channel>thought\na <b<channel|>c', thought('a <b', 'c')],
    "gpt-oss's channels": [
      '<|channel|>analysis<|message|>a<|b<|end|><|start|>assistant<|channel|>final<|message|>c',
      thought('a<|b', 'c'),
    ],
    "Cohere's marks": ['<|START_THINKING|>a<|END_THINKING|>b', thought('a', 'b')],
    brackets: ['[THINK]a[1][/THINK]b', thought('a[1]', 'b')],
    'only the closer of its opener': [
      '<thought>a</think></thought>b </thought>',
      thought('a</think>', 'b </thought>'),
    ],
    'a tag after a sentence': ['Ok. <think>b</think>c', [['text', 'Ok. '], ...thought('b', 'c')]],
    'a stray backtick in the thinking': ['<think>a ` b</think>Hi', thought('a ` b', 'Hi')],
    'a fence left open in the thinking': [
      '<think>\n```\nx\n</think>Hi',
      thought('\n```\nx\n', 'Hi'),
    ],
    'a quoted tag in the thinking': ['<think>`</think>`?</think>Hi', thought('`</think>`?', 'Hi')],
  };
  for (const [name, [text, expected]] of Object.entries(cases)) {
    it(`reads ${name}`, () => expectParts(splitThinkTags(), text, expected));
  }

  const quoted = [
    'Use `<think>` and ``a ` </think>``.',
    '```html\n</think>\n```\nOk',
    '- ~~~\n  <think>\n  ~~~',
    '<thin> <thinker> a <',
    'It puts <think>x</think> first.',
    'The tag (<think>) opens it',
    'It ends with </think>, then answers.',
    'Write <thinking>a</thinking>.',
    '[Think about it](x)',
  ];
  for (const text of quoted) {
    it(`leaves ${JSON.stringify(text)} as text`, () =>
      expectParts(splitThinkTags(), text, [['text', text]]));
  }

  it('shows no fragment of a tag when the reply is cut off', () =>
    expectParts(splitThinkTags(), '<think>a</thi', [['thinking', 'a']], 'failed'));

  it('does not take the answer for thinking when the server sent that apart', async () => {
    const reply = await read(sse(chunk({ reasoning: 'Hmm' })) + chatStream('Yes.</think>'));
    expect(reply).to.include({ thinking: 'Hmm', text: 'Yes.' });
  });

  it('can be turned off in decode', async () => {
    expect((await read(chatStream('<think>a'), { thinkTags: false })).text).to.equal('<think>a');
  });
});

describe('commandLines', () => {
  const cases = {
    'a line': [
      'Look:\n/read a.ts\nDone',
      [
        ['text', 'Look:\n'],
        ['read', { args: 'a.ts' }],
        ['text', 'Done'],
      ],
    ],
    'a last line with no end': ['/help', [['help', { args: '' }]]],
    'a block, in which nothing is a command': [
      '/write --persist a.md\n```\n/read "x"\n\n/endwrite now\n/endwrite\nOk',
      [
        ['write', { args: '--persist a.md', body: '```\n/read "x"\n\n/endwrite now' }],
        ['text', 'Ok'],
      ],
    ],
    CRLF: ['/write a\r\nx\r\n/endwrite\r\n', [['write', { args: 'a', body: 'x' }]]],
    'a block with no terminator': ['/write a\nhalf', [['write', null]]],
    'an optional body': [
      '/todo add x\nwhy\n/endtodo\n',
      [['todo', { args: 'add x', body: 'why' }]],
    ],
    'an optional body that is absent': [
      '/todo add x\n/lesson y\n\nOk',
      [
        ['todo', { args: 'add x' }],
        ['lesson', { args: 'y' }],
        ['text', '\nOk'],
      ],
    ],
    'one-line forms of block commands': [
      '/mem search x\n/lesson a: b\nOk',
      [
        ['mem', { args: 'search x' }],
        ['lesson', { args: 'a: b' }],
        ['text', 'Ok'],
      ],
    ],
  };
  for (const [name, [text, expected]] of Object.entries(cases)) {
    it(`reads ${name}`, () => expectParts(commandLines(), text, expected));
  }

  it('leaves paths, indented lines and fenced lines as prose', () => {
    const text = '/usr/bin\n/reader x\n /read a\nsay /read a\n````\n```\n/exec rm\n````\n/re';
    return expectParts(commandLines(), text, [['text', text]]);
  });

  it('gives no input to a line that was cut off', () =>
    expectParts(commandLines(), '/exec rm -r build', [['exec', null]], 'failed'));

  it('takes other names', () =>
    expectParts(commandLines({ names: ['run'] }), '/run a\n/read b', [
      ['run', { args: 'a' }],
      ['text', '/read b'],
    ]));

  it('keeps the text for verbose views', async () => {
    const raw = '/write a\nx\n/endwrite';
    const { parts } = await reduceAll(from([delta(raw)]).pipe(commandLines()));
    expect(parts[0].raw).to.equal(raw);
  });

  it('holds a line back only while it could be a command', () => {
    const source = new Subject();
    let shown = '';
    source.pipe(commandLines()).subscribe((event) => (shown += event.delta));
    const seen = ['Hi', '\n/', 're', 'x', 'y'].map((text) => {
      source.next(delta(text));
      return shown;
    });
    expect(seen).to.deep.equal(['Hi', 'Hi\n', 'Hi\n', 'Hi\n/rex', 'Hi\n/rexy']);
  });
});
