import fc from 'fast-check';

const inline = fc.constantFrom(
  ...['word', 'two words', ' ', ' ', '42', '2~4', '$5', 'snake_case', '中文', '：', 'שלום', '🚀'],
  ...['**bold**', '*em*', '_em_', '~~del~~', '`code`', '`a | b`', '$x^2$', '\\(y\\)', '&amp;'],
  ...['[a](http://127.0.0.1/a)', '![i](http://127.0.0.1/i)', '[ref]', '[t][ref]', '[^1]'],
  ...['http://127.0.0.1/u', '<kbd>k</kbd>', '<br>', 'List<T>', 'C:\\a\\_b', '  \n', '\\'],
  ...[
    '$ x + y $',
    '$k$th',
    '$5% \\text{a_b}$',
    '\ue200entity\ue202["a","b"]',
    '** a:**',
    '__init__',
    '**a: **',
    '[a](b c.md)',
    '\ue200cite\ue202a',
    '\ue201',
    'ก',
    '"',
    '```',
    ':```sh',
  ],
  ...['*', '**', '_', '`', '[', ']', '(', ')', '<', '>', '|', '$', '$$', '!', '~~', '\t', '\r'],
);
const text = fc.array(inline, { maxLength: 6 }).map((parts) => parts.join(''));
const prefix = fc.constantFrom(
  '',
  '',
  '',
  '> ',
  '- ',
  '* ',
  '1. ',
  '2) ',
  '  ',
  '   ',
  '    ',
  '\t',
);
const line = fc.oneof(
  text,
  text.map((each) => `## ${each}`),
  fc.tuple(text, text).map(([a, b]) => `| ${a} | ${b} |`),
  fc.constantFrom(
    ...['', '', '---', '===', '-', '|---|:-:|', '| a | b |\n|--|--|', '[ ] task', '[x] task', '7.'],
    ...[
      '```',
      '```js',
      '```diff',
      '```markdown',
      '~~~',
      '/* a',
      '*/ let s = `',
      '$$',
      '\\[',
      '\\]',
    ],
    ...[
      '```So it ends.',
      '```math',
      '*** Begin Patch',
      '*** End Patch',
      '\\begin{align}',
      '\\end{align}',
    ],
    ...['\\begin{eqnarray}a&=&b % note', '\\end{eqnarray}', 'Steps:', 'f();```'],
    ...['> [!NOTE]', '|---|', '[1]: timeout', '[unused]: /u'],
    ...['[ref]: http://127.0.0.1/r', '"title"', '[^1]: note'],
    ...['<details>', '<summary>s</summary>', '</details>', 'x</details>y'],
  ),
);
const prefixed = fc.tuple(prefix, prefix, line).map((parts) => parts.join(''));

/** Markdown in which every kind of syntax meets every other, well-formed or not. */
export const documents = fc
  .tuple(
    fc.array(fc.oneof(line, prefixed), { maxLength: 14, size: 'max' }),
    fc.constantFrom('\n', '\n', '\r\n'),
  )
  .map(([lines, lineEnd]) => lines.join(lineEnd));

/** One block that is long enough to be settled in parts. */
export const longDocuments = fc
  .tuple(
    fc.constantFrom(
      ['', ' '],
      ['', '\n'],
      ['', '\n\n'],
      ['- ', '\n- '],
      ['> ', '\n>\n> '],
      ['| a | b |\n|--|--|\n| ', ' | x |\n| '],
      ['```js\n', '\n'],
      ['```js\n', ' '],
      ['1. a\n   ```sh\n', '\n'],
      ['1. a\n  - ', '\n  - '],
      ['1. a\n   ```python\n   ', '\n   '],
    ),
    fc.array(fc.oneof(text, fc.constantFrom('Some plain words here.', '/*', '*/', '"""')), {
      minLength: 8,
      maxLength: 20,
    }),
  )
  .map(([[start, separator], parts]) => {
    const unit = parts.map((part) => `a ${part.replace(/[\r\n]/g, '')}${separator}`).join('');
    return start + unit.repeat(Math.ceil(9000 / unit.length));
  });

export const cuts = (largest: number) =>
  fc.array(fc.integer({ min: 1, max: largest }), { minLength: 1, maxLength: 8 });
