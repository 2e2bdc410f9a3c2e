import { sendKeys } from '@web/test-runner-commands';
import { expect } from 'chai';
import type { CodeBlock } from './code-block.js';
import './define.js';

async function mount(properties: Partial<CodeBlock>) {
  const block = Object.assign(document.createElement('code-block'), properties);
  await document.body.appendChild(block).updateComplete;
  const find = (selector: string) => block.shadowRoot!.querySelector<HTMLElement>(selector)!;
  return { block, find };
}

const numbered = (count: number) => Array.from({ length: count }, (_, i) => `line ${i}`).join('\n');

describe('code-block', () => {
  afterEach(() => document.body.replaceChildren());

  it('shows its language and highlights by an alias', async () => {
    const { find } = await mount({ language: 'PY', code: 'def a(): pass' });
    expect(find('[data-chrome] .language').textContent).to.equal('PY');
    expect(find('.keyword').textContent!.trim()).to.equal('def');
  });

  it('leaves an unknown language plain, and markup as text', async () => {
    const { find } = await mount({ language: 'constructor', code: '<b>if</b>' });
    expect(find('.lines').children).to.be.empty;
    expect(find('pre').textContent).to.equal('<b>if</b>');
  });

  it('follows a change of code or language', async () => {
    const { block, find } = await mount({ language: 'js', code: `let a\n${numbered(300)}` });
    Object.assign(block, { language: '', code: 'let b' });
    await block.updateComplete;
    expect(find('.keyword, .group')).to.equal(null);
    expect(find('pre').textContent).to.equal('let b');
  });

  it('reads and selects as exactly its source, however long', async () => {
    const code = `${'if (a) {\n\n\tb();  \n}\n'.repeat(100)}${'x'.repeat(9000)}`;
    const { find } = await mount({ language: 'js', code, fold: 0 });
    getSelection()!.selectAllChildren(find('code'));
    expect(getSelection()!.toString()).to.equal(code);
    expect(find('pre').innerText).to.equal(code);
  });

  it('copies all its source while folded, and says whether that worked', async () => {
    const { block, find } = await mount({ code: numbered(20) });
    const written: string[] = [];
    const press = async (writeText: (text: string) => Promise<unknown>) => {
      Object.assign(navigator.clipboard, { writeText });
      find('[aria-label="Copy code"]').click();
      await new Promise((resolve) => setTimeout(resolve));
      return find('[role=status]').textContent;
    };
    expect(await press(async (text) => written.push(text))).to.equal('Copied');
    expect(written).to.eql([block.code]);
    expect(await press(() => Promise.reject(new Error('denied')))).to.equal('Could not copy');
  });

  it('folds after eight lines behind a live count', async () => {
    const { block, find } = await mount({ code: numbered(8) });
    const height = find('pre').offsetHeight;
    expect(find('.fold')).to.equal(null);
    for (const label of ['… +1 line', '… +2 lines']) {
      block.appendText('\nmore');
      await block.updateComplete;
      expect(find('.fold').textContent!.trim()).to.equal(label);
      expect(find('pre').offsetHeight).to.equal(height);
    }
  });

  it('unfolds by keyboard and stays open as code arrives', async () => {
    const { block, find } = await mount({ code: numbered(20) });
    find('.fold').focus();
    await sendKeys({ press: 'Enter' });
    block.appendText('\nmore');
    await block.updateComplete;
    expect(find('.fold').ariaExpanded).to.equal('true');
    expect(find('code').scrollHeight).to.equal(find('code').clientHeight);
  });

  it('unfolds when a folded line is scrolled to, as find-in-page does', async () => {
    const { block, find } = await mount({ code: numbered(40) });
    const scrolled = new Promise((resolve) => find('code').addEventListener('scroll', resolve));
    find('.lines:last-child').scrollIntoView();
    await scrolled;
    await block.updateComplete;
    expect(find('.fold').ariaExpanded).to.equal('true');
  });

  it('scrolls sideways to the end of a wide line', async () => {
    const { find } = await mount({ code: `${numbered(200)}\n${'wide '.repeat(200)}`, fold: 0 });
    expect(find('pre').scrollWidth).to.be.above(5000);
  });
});
