import { expect } from 'chai';
import { registerStrings } from '../../i18n/register-strings.js';
import { bodyOf, end, feed, live, mount, textsOf, visibleText, whole } from './testing/messages.js';

const lines = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join('\n');

function textNodeWith(root: Node, word: string): Text | undefined {
  if (root instanceof Text) return root.data.includes(word) ? root : undefined;
  const children = [...((root as Element).shadowRoot ?? root).childNodes];
  return children.map((child) => textNodeWith(child, word)).find(Boolean);
}

describe('stream-message', () => {
  afterEach(() => getSelection()!.removeAllRanges());

  it('keeps text right through any mix of setting, appending and reading', async () => {
    const message = mount({ text: 'a' });
    message.appendText('b');
    expect(message.text).to.equal('ab');
    await message.updateComplete;
    message.appendText('c');
    message.text = 'ab';
    await message.updateComplete;
    expect([message.text, visibleText(message)]).to.eql(['ab', 'ab']);
    message.text = 'x';
    message.appendText('y');
    await message.updateComplete;
    expect([message.text, visibleText(message)]).to.eql(['xy', 'xy']);
  });

  it('treats a missing text as empty, and refuses a delta that is not text', async () => {
    const message = await whole('a');
    message.text = undefined;
    expect(() => message.appendText(undefined)).to.throw('needs a string');
    await message.updateComplete;
    expect(visibleText(message)).to.equal('');
  });

  it('has a delta in the DOM before the next frame', async () => {
    const message = await live('```js\na');
    message.appendText('\nb\n```\n\nc');
    await new Promise(requestAnimationFrame);
    expect(visibleText(message)).to.equal('a b c');
  });

  describe('keeps a selection through further tokens and the end', () => {
    const rest = '\n\nMore [ref] text[^1].\n\n[ref]: /a\n\n[^1]: Note.';
    const streams = {
      'a live paragraph': ['Some chosen words and **bo', 'ld** more'],
      'live emphasis': ['Some **chosen wo', 'rds** more'],
      'a fence': ['```js\n// chosen\nlet a', ` = 1;\n${lines(30, () => 'a++;')}\n\`\`\``],
      'a list that becomes loose': ['- chosen\n- b', '\n\n- c'],
      'a table that becomes long': ['|a|\n|-|\n|chosen|\n', lines(80, () => '|b|')],
      'a long list': [`${lines(90, () => '- a')}\n- chosen\n`, lines(40, () => '- b')],
      'code in a long list': [`${lines(90, () => '- a')}\n- ~~~\n  chosen\n`, '  ~~~\n- b'],
    };
    for (const [name, [before, after]] of Object.entries(streams)) {
      it(`in ${name}`, async () => {
        const message = await live('');
        await feed(message, before!, [7]);
        const node = textNodeWith(message, 'chosen')!;
        const start = node.data.indexOf('chosen');
        getSelection()!.setBaseAndExtent(node, start, node, start + 6);

        await feed(message, after + rest, [3]);
        await end(message);
        expect(getSelection()!.toString()).to.equal('chosen');
      });
    }
  });

  it('does not touch finished blocks', async () => {
    const message = await live('# a\n\n- b\n\n|c|\n|-|\n\n```\nd\n```\n\ne');
    const changes: MutationRecord[] = [];
    const observer = new MutationObserver((records) => changes.push(...records));
    const options = { subtree: true, childList: true, attributes: true, characterData: true };
    for (const block of [...bodyOf(message).children].slice(0, -1))
      observer.observe(block, options);
    await feed(message, ' more\n\n- **words**\n');
    await end(message);
    expect(changes).to.be.empty;
  });

  describe('with a long block', () => {
    const copied = (element: Element) => {
      getSelection()!.selectAllChildren(element);
      return getSelection()!.toString().trim();
    };

    it('copies a growing list, and ends with its items as direct children', async () => {
      const message = await live('');
      await feed(
        message,
        lines(2000, (index) => `1. item ${index}`),
        [500],
      );
      const list = bodyOf(message).querySelector('ol')!;
      expect(copied(list)).to.equal(lines(2000, (index) => `item ${index}`));
      await end(message);
      expect(list.querySelectorAll(':scope > li')).to.have.length(2000);
      expect(list.children).to.have.length(2000);
    });

    it('keeps one table whose columns line up and that copies as rows', async () => {
      const message = await live('| a | b |\n|-|-|\n');
      await feed(
        message,
        lines(200, (index) => `| ${index} | ${'x '.repeat(index % 50)}y |`),
        [300],
      );
      const [table, ...others] = bodyOf(await end(message)).querySelectorAll('table');
      const edges = [...table!.querySelectorAll('td + td, th + th')].map(
        (cell) => cell.getBoundingClientRect().left,
      );
      expect(others).to.be.empty;
      expect(new Set(edges).size).to.equal(1);
      expect(copied(table!).split(/\n+/).slice(100, 102)).to.eql([
        `99\t${'x '.repeat(49)}y`,
        '100\ty',
      ]);
    });

    it('keeps one paragraph, with all its spans and spaces', async () => {
      const message = await whole('Some **bold. Words** here. '.repeat(1000));
      expect(textsOf(message, 'p')).to.eql(['Some bold. Words here. '.repeat(1000).trim()]);
      expect(copied(bodyOf(message))).to.equal(textsOf(message, 'p')[0]);
    });
  });

  it('passes an accessibility audit', async () => {
    await import('axe-core/axe.min.js');
    const text = [
      'A [link](/a), a note[^1], $x$ and ![a chart](/b).',
      '- [x] task',
      '<details><summary>More</summary>Text</details>',
      `| a | b |\n|-|-|\n${lines(60, () => '| 1 | 2 |')}`,
      `\`\`\`js\n${lines(20, () => 'let a = "b"; // c')}\n\`\`\``,
      '[^1]: The note.',
    ].join('\n\n');
    const { violations } = await window.axe.run(await whole(text));
    expect(violations.map(({ id }) => id)).to.eql([]);
  });

  it('moves between a footnote and its mark', async () => {
    const body = bodyOf(await whole('Fact[^Src].\n\n[^src]: Source.\n    More.'));
    const [mark, back] = body.querySelectorAll('a');
    mark!.click();
    expect(back!.matches(':focus')).to.equal(true);
    back!.click();
    expect(mark!.matches(':focus')).to.equal(true);
    expect(location.hash).to.equal('');
  });

  it('takes the direction of each block from its own prose', async () => {
    const body = bodyOf(
      await whole('`npm` שלום\n\nHello\n\n- שלום\n- Hello\n\n> שלום\n\n|שלום|\n|-|'),
    );
    const directions = [...body.querySelectorAll('.body > p, code, li, blockquote, table')].map(
      (element) => getComputedStyle(element).direction,
    );
    expect(directions).to.eql(['rtl', 'ltr', 'ltr', 'rtl', 'ltr', 'rtl', 'rtl']);
  });

  it('inherits colour and size', async () => {
    const parent = document.body.appendChild(document.createElement('div'));
    Object.assign(parent.style, { color: 'rgb(1, 2, 3)', fontSize: '11px' });
    const message = parent.appendChild(await whole('a'));
    const { color, fontSize } = getComputedStyle(bodyOf(message).querySelector('p')!);
    expect([color, fontSize]).to.eql(['rgb(1, 2, 3)', '11px']);
    parent.remove();
  });

  it('renames its controls when the language changes', async () => {
    const message = await whole('- [x] a', { lang: 'tlh' });
    registerStrings('tlh', { taskDone: 'rIn' });
    await message.updateComplete;
    expect(bodyOf(message).querySelector('input')!.ariaLabel).to.equal('rIn');
  });
});
