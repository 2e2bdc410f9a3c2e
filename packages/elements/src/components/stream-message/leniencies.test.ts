import { expect } from 'chai';
import {
  bodyOf,
  live,
  select,
  streamed,
  structureOf,
  textsOf,
  visibleText,
  whole,
} from './testing/messages.js';

const f = '```';

/** For each text, what each selector must find. The text is also streamed a character at a time. */
function draws(cases: [text: string, expected: Record<string, string[]>][]) {
  for (const [text, expected] of cases) {
    it(JSON.stringify(text), async () => {
      const message = await streamed(text);
      for (const [selector, texts] of Object.entries(expected)) {
        const found = select(message, selector).map(
          (element) => element.getAttribute('alttext') ?? element.textContent,
        );
        expect(found, selector).to.eql(texts);
      }
      expect(structureOf(bodyOf(message))).to.equal(structureOf(bodyOf(await whole(text))));
    });
  }
}

function leavesAlone(texts: string[]) {
  draws(texts.map((text) => [text, { p: [text], 'p *': [] }]));
}

// The expectations are model-labelled.
describe('stream-message on what models write', () => {
  describe('maths', () => {
    draws([
      ['$5% + 7$', { mn: ['5', '7'] }],
      ['$$a % b = 3$$', { mn: ['3'] }],
      ['$$\n12 % + 4\n$$', { mn: ['12', '4'] }],
      ['$$\na = 1, % the first case\nb = 2\n$$', { mi: ['a', 'b'] }],
      ['$\\texttt{a_b #1 & 5%} + x_1$', { mtext: ['𝚊_𝚋\u00a0#𝟷\u00a0&\u00a0𝟻%'], msub: ['x1'] }],
      [
        'Let $ n $ be $ a + b $, $ f(x) $ or $\\pi r $.',
        { math: ['n', 'a + b', 'f(x)', '\\pi r'] },
      ],
      ['So $ 2 + 2 = 4 $ and $ x_1$.', { math: ['2 + 2 = 4', 'x_1'] }],
      ['H$_2$O, m$^2$, 5$\\mu$m, $n$s, $<$5', { math: ['_2', '^2', '\\mu', 'n', '<'] }],
      ['So\n\\begin{equation*}\n- a\n\\end{equation*}\nholds.', { mi: ['a'], li: [] }],
      ['\\begin{eqnarray}a &=& b\\end{eqnarray}', { mtd: ['a', '=', 'b'] }],
      ['\\begin{gather}\na\n\n\\\\ b\n\\end{gather}', { mi: ['a', 'b'] }],
      ['\\[\n\na\n\n\n- b\n\n\\]\n\n- c', { math: ['a\n- b'], li: ['c'] }],
      ['- So: $$\n  a\n\n  + b\n  $$\n- c', { math: ['a\n+ b'], 'li li': [] }],
      [
        '$$\na\n\nIt was never closed.\n\n# End',
        { p: ['$$\na', 'It was never closed.'], h1: ['End'] },
      ],
      [`- a\n  ${f}Math\n  $$x^2$$\n  ${f}`, { math: ['x^2'], pre: [] }],
      [`${f}latex\nx^2\n${f}`, { pre: ['x^2'] }],
    ]);
    leavesAlone([
      'Pay 5 $ + 3 $ tax, or $ 5 - $ 10, or $ 20 and $ 30.',
      'Set $a$b, $x=$y, A=$B C=$D and $a = 1; $b = 2.',
      'Type $ ls -l $ cd src $ make.',
      'It is $5/$6, R$10,R$20 or $1+$2.',
      'Join $dir_a$name_b and $my_var or $other_var.',
      'Write \\begin{align} and then \\end{align} there.',
    ]);
  });

  describe('fences', () => {
    draws([
      [`- Run: ${f}\n  ls\n  ${f}\n- b`, { 'li pre': ['ls'], 'li:last-child': ['b'] }],
      [`> Try ${f}py\n> x\n> ${f}`, { 'blockquote p': ['Try'], pre: ['x'] }],
      [`Start with ${f}js\n\nThen **b**`, { pre: [], strong: ['b'] }],
      [`- Open: ${f}js\n- Close: ${f}`, { pre: [] }],
      [`${f}js\nf();${f}\n**b**`, { pre: ['f();'], strong: ['b'] }],
      [`${f}js\n  f();${f}Then go on.`, { pre: ['  f();'], p: ['Then go on.'] }],
      [`${f}\na\n${f} That is all.`, { pre: ['a'], p: ['That is all.'] }],
      [`~~~sh\na\n~~~然后运行`, { pre: ['a'], p: ['然后运行'] }],
      [`${f}js\na\n${f}## Next`, { pre: ['a'], h2: ['Next'] }],
      [
        `${f}rust\n/// ${f}\nlet s = "${f}\n${f}js\n${f}`,
        { pre: [`/// ${f}\nlet s = "${f}\n${f}js`] },
      ],
      [`Run:\n\t~~~\n\ta\n\t  b\n\t~~~\nDone`, { pre: ['a\n  b'], p: ['Run:', 'Done'] }],
      [`- a\n\n        ${f}sh\n        b\n        ${f}\n- c`, { 'li pre': ['b'] }],
      [
        `1. a\n   ${f}py\nif x:\n    y\n\n- z\n   ${f}\n2. b`,
        { 'li pre': ['if x:\n    y\n\n- z'], 'li + li': ['b'] },
      ],
      [`- a\n  - b\n    ${f}sh\n    c\n${f}\n- d`, { 'li li pre': ['c'], 'li + li': ['d'] }],
      [`1. a\n   ${f}sh\n   b\n2. c`, { pre: ['b'], 'li + li': ['c'] }],
    ]);

    const patch = '*** Begin Patch\n*** Update File: a.md\n@@\n ```\n-a\n+b\n*** End Patch\n';
    for (const text of [
      `So:\n${patch}Done`,
      `${f}\n${patch}${f}\nDone`,
      `${f}diff\n${patch}${f}Done.`,
    ]) {
      it(`draws an envelope as a diff: ${JSON.stringify(text.slice(0, 12))}`, async () => {
        const message = await streamed(text, [1], (partial) =>
          expect(textsOf(partial, '.body > p').join()).not.to.include('*'),
        );
        expect(bodyOf(message).querySelector('diff-panel')).to.include({
          patch,
          incomplete: false,
        });
        expect(textsOf(message, '.body > p').at(-1)).to.include('Done');
      });
    }
  });

  describe('lists and tables', () => {
    draws([
      ['10. a\n  * b\n    * c\n  * d\n11. e', { 'li li li': ['c'], 'ol > li': ['abcd', 'e'] }],
      ['1. a\n  1. b\n  2. c\n2. d', { 'ol ol li': ['b', 'c'] }],
      ['1. a\n\n  More.\n\n2. b', { ol: ['aMore.b'] }],
      [' 9. a\n10. b', { 'li li': [], li: ['a', 'b'] }],
      ['1. a\n        1. b\n        2. c\n2. d', { 'li li': ['b', 'c'] }],
      ['Bring:\n    - a\n    - b', { li: ['a', 'b'] }],
      ['- a\n\n      code()', { pre: ['code()'] }],
      ['a | b\n:-|-:|--|--\n1 | 2', { th: ['a', 'b'], 'td.right': ['2'] }],
      ['| a | b |\n|---|\n| 1 | 2 |', { td: ['1', '2'] }],
      ['a | b\n---', { h2: ['a | b'] }],
    ]);
  });

  describe('spans', () => {
    draws([
      [
        '[a](My Notes (2).pdf "T") [b](http://127.0.0.1/x y)',
        { 'a[title=T][href="My%20Notes%20(2).pdf"]': ['a'], 'a[href$="x%20y"]': ['b'] },
      ],
      ['ה**"שם"**של و**(نعم)**و क**“ख”**ग', { strong: ['"שם"', '(نعم)', '“ख”'] }],
      ['**Note:**it is**"so"**here', { strong: ['Note:', '"so"'] }],
      [
        '** Step one:** go, **then **stop and ** never ** return',
        { strong: ['Step one:', 'then', 'never'] },
      ],
      ['- **`a`: **b **c**', { strong: ['a:', 'c'] }],
      ['**a *b* c** and **d**', { strong: ['a b c', 'd'] }],
      ['__bold__ and **__init__.py**', { strong: ['bold', '__init__.py'] }],
      [
        'A.\ue200cite\ue202turn1a\ue202turn2b\ue201 \ue203B\ue204\ue200cite\ue202tu',
        { p: ['A. B'] },
      ],
      ['In \ue200entity\ue202["city","Port Town",0]\ue201.', { p: ['In Port Town.'] }],
    ]);
    leavesAlone([
      'Call handlers[i](a, b) or [this](not a link).',
      'So 2 ** 3 ** 4, a ** b ** c, x**2 + y ** 2.',
      'Pass **args, **kwargs or **kwargs and **rest.',
      'If __name__ == "__main__", call obj.__frob__ or __post_init__ in __tests__.',
    ]);

    it('shows no part of an address, a marker or an alert while it arrives', async () => {
      const text = '> [!tip]\n> [a](My Notes/b c.md)\ue200cite\ue202turn0\ue201';
      await streamed(text, [1], (message) => expect(visibleText(message)).to.be.oneOf(['', 'a']));
    });
  });

  describe('definitions', () => {
    draws([
      [
        'See [1].\n\n[1]: timeout\n[2]: refused',
        { a: [], p: ['See [1].', '[1]: timeout\n[2]: refused'] },
      ],
      [
        '[a]: /a\n[b]: http://127.0.0.1/b\n[a]: /c\n\nSee [a].',
        { p: ['[b]: http://127.0.0.1/b', '[a]: /c', 'See a.'] },
      ],
      ['- [error]: failed "twice"', { li: ['[error]: failed "twice"'] }],
    ]);

    it('shows one again when its link goes away', async () => {
      const message = await whole('[a]: /a\n\n[a]');
      message.text = '[a]: /a\n\nb';
      await message.updateComplete;
      expect(visibleText(message)).to.equal('[a]: /a b');
    });
  });

  it('names each alert, and leaves other quotations alone', async () => {
    const message = await streamed(
      '> [!WARNING] Hot\n\n- > **[!tip]**\n  > a\n\n> [!OTHER]\n> [!NOTE]',
    );
    expect(
      select(message, 'blockquote').map((quote) => [quote.ariaLabel, quote.textContent]),
    ).to.eql([
      ['Warning', 'Hot'],
      ['Tip', 'a'],
      [null, '[!OTHER]\n[!NOTE]'],
    ]);
  });

  it('takes a direction from most of the words', async () => {
    const rtl = 'Visual Studio הוא עורך קוד נפוץ';
    const text = `# ${rtl}\n\n- ${rtl}\n\n> ${rtl}\n\n| ${rtl} |\n|-|\n\nשלום means peace here`;
    const message = await streamed(text);
    const directions = [...bodyOf(message).querySelectorAll('h1, li, blockquote, th, .body > p')];
    expect(directions.map((each) => getComputedStyle(each).direction)).to.eql([
      'rtl',
      'rtl',
      'rtl',
      'rtl',
      'ltr',
    ]);
  });

  describe('line breaks', () => {
    const linesOf = (message) =>
      Math.round(bodyOf(message).clientHeight / parseFloat(getComputedStyle(message).lineHeight));

    it('gives each line its own, once', async () => {
      expect(linesOf(await whole('a\nb  \nc<br>\nd'))).to.equal(4);
      expect(linesOf(await live('- a\n  b'))).to.equal(2);
    });

    it('joins them as CommonMark does with join-lines', async () => {
      expect(linesOf(await whole('a\nb  \nc', { joinLines: true }))).to.equal(2);
    });
  });
});
