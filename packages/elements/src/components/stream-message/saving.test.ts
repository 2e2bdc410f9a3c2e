import { expect } from 'chai';
import { buttons, one, press, textOf, until } from '../../testing/dom.js';
import { fileNameOf } from '../code-block/file-name.js';
import { end, live, whole } from './testing/messages.js';

/** Presses a button, and gives the file that the browser would have saved. */
async function saved(message: Element, button: string) {
  let link: HTMLAnchorElement | undefined;
  HTMLAnchorElement.prototype.click = function () {
    link = this.cloneNode();
  };
  await press(message, button);
  const { href, download } = await until(() => link);
  delete HTMLAnchorElement.prototype.click;
  const bytes = await (await fetch(href)).arrayBuffer();
  return { name: download, text: new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) };
}

const column = (cells: string[]) => `| a |\n|-|\n${cells.map((cell) => `| ${cell} |\n`).join('')}`;
const csvLines = async (markdown: string) =>
  (await saved(await whole(markdown), 'Save as CSV')).text.split('\r\n').slice(1, -1);

describe('a table', () => {
  it('has its buttons once it is finished', async () => {
    const message = await live('| a |\n|-|\n| b |\n');
    expect(buttons(message, 'Copy table')).to.be.empty;
    expect(buttons(await end(message), 'Copy table')).to.have.length(1);
  });

  it('is saved as CSV, with the text that each cell shows', async () => {
    const message = await whole(
      '| 名前 | b |\n|-|-|\n| **x**, y | say "hi" |\n| one<br>two | $x^2$ \\| `c` |\n| | [é](/a) ![p](/b) |',
    );
    expect(await saved(message, 'Save as CSV')).to.eql({
      name: 'table.csv',
      text: '\ufeff名前,b\r\n"x, y","say ""hi"""\r\n"one\ntwo",x^2 | c\r\n,é p\r\n',
    });
  });

  it('keeps what a spreadsheet would run as text, and numbers as numbers', async () => {
    const formulas = ['=1+1', '+A1', '-2+3', '@SUM(A1)', '＝1', '-A1'];
    const numbers = ['-5', '+3.5%', '-', '-1e-3', 'a=b'];
    expect(await csvLines(column([...formulas, ...numbers, '`=A1`', '&#9;=1']))).to.eql([
      ...formulas.map((formula) => `'${formula}`),
      ...numbers,
      "'=A1",
      `"'\t=1"`,
    ]);
  });

  it('is saved whole, however long', async () => {
    const cells = Array.from({ length: 300 }, (_, index) => String(index));
    expect(await csvLines(column(cells))).to.eql(cells);
  });

  it('is copied as tab-separated text, and says so', async () => {
    const written: string[] = [];
    Object.assign(navigator.clipboard, { writeText: async (text) => written.push(text) });
    const message = await whole('| a | b |\n|-|-|\n| =1 | 5" x, y |\n| c<br>d | e |');
    await press(message, 'Copy table');
    expect(written).to.eql([`a\tb\n'=1\t5" x, y\n"c\nd"\te`]);
    expect(textOf(one(message, '[role=status]'))).to.equal('Copied');
  });
});

describe('code', () => {
  it('is saved whole while folded, and ends in a line feed', async () => {
    const code = 'print("é")\n'.repeat(20);
    const message = await whole(`\`\`\`Python\n${code}\`\`\``);
    expect(await saved(message, 'Save as a file')).to.eql({ name: 'code.py', text: code });
  });

  const names = [
    ['', 'a', 'code.txt'],
    ['tsx', 'a', 'code.tsx'],
    ['C++', 'a', 'code.cpp'],
    ['rust,ignore', 'a', 'code.rs'],
    ['dockerfile', 'a', 'Dockerfile'],
    ['constructor/', 'a', 'code.txt'],
    ['ts:src/app.test.ts', 'a', 'app.test.ts'],
    ['..\\.env', 'a', '.env'],
    ['a\u202egnp.exe', 'a', 'code.txt'],
    ['js', '// src/App.jsx\nlet a', 'App.jsx'],
    ['html', '<!-- File: index.html -->\r\n<p>', 'index.html'],
    ['python', '# example.com\na', 'code.py'],
  ];
  for (const [label, code, name] of names) {
    it(`labelled ${JSON.stringify(label)} is named ${name}`, () =>
      void expect(fileNameOf(label, code)).to.equal(name));
  }
});
