import { expect } from 'chai';
import { live, select, streamed, textsOf, visibleText, whole } from './testing/messages.js';

describe('stream-message syntax', () => {
  describe('while a text is unfinished', () => {
    const shown = {
      'Plain words arrive at onc': 'Plain words arrive at onc',
      'A **bold ': 'A bold',
      '***both* and': 'both and',
      '**a _b `c*d': 'a b c*d',
      'See [the gui': 'See the gui',
      'See [the **guide**](http://127.0.0.1/a_(b': 'See the guide',
      'See [guide](http://127.0.0.1 "Tit': 'See guide',
      'See ![a char': 'See',
      'Index rows[i': 'Index rows[i',
      'Match *.ts files': 'Match *.ts files',
      'Noted[^': 'Noted',
      'Go <https://127.0': 'Go https://127.0',
      'Salt &am': 'Salt',
      'It costs $5 or': 'It costs $5 or',
      'Set $HOME to': 'Set $HOME to',
      'Text\n\n[ref]: http://127': 'Text',
      '| Name | Ty': 'Name Ty',
      '| a | b |\n|--|--|\n| `x | y': 'a b x | y',
      '- [': '',
      '3.14 is': '3.14 is',
      '> ```js\n> a\n> ``': 'a',
    };
    for (const [text, visible] of Object.entries(shown)) {
      it(`shows ${JSON.stringify(text)} as ${JSON.stringify(visible)}`, async () => {
        expect(visibleText(await live(text))).to.equal(visible);
      });
    }

    it('gives a link no address until the address is whole', async () => {
      const message = await live('[guide](http://127.0.0.1/gu');
      expect(select(message, 'a:not([href])')).to.have.length(1);
    });

    it('repairs nothing before the live block', async () => {
      expect(visibleText(await live('**a\n\n# [b\n**c'))).to.equal('**a [b c');
    });

    it('never holds back more than a few characters of ordinary prose', async () => {
      const text = 'We **must** keep `x` and *y*, so ~~not~~ [this] one, for $5 & more <3 times.';
      let shownBefore = 0;
      let stalled = 0;
      await streamed(text, [1], (message) => {
        const { length } = visibleText(message);
        stalled = length > shownBefore ? 0 : stalled + 1;
        shownBefore = length;
        expect(stalled).to.be.at.most(5);
      });
    });

    it('shows no heading, rule or second table for a frame', async () => {
      const text = 'Text\n- a\n\n* **b**\n\n| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n';
      await streamed(text, [1], (message) => {
        expect(select(message, 'h1, h2, hr')).to.be.empty;
        expect(select(message, 'table').length).to.be.at.most(1);
      });
    });
  });

  describe('as the writer meant it', () => {
    const unchanged = [
      'Use 640*480 or 800*600, for ~5 min or ~10.',
      'Pay $5 or 10$, US$3 or CA$4, $1,000-$2,000, $$ or $$$.',
      'Copy $SRC/$FILE and ${a}/${b} to $(x)/$(y).',
      'Open .\\_build\\.env or %APPDATA%\\.config\\_x.',
      'See C:\\Program Files (x86)\\_app\\.ini on \\\\nas\\_share.',
      'Match [^a-z] with <sub> or <summary> tags.',
    ];
    for (const text of unchanged) {
      it(`leaves alone: ${text}`, async () => {
        const message = await streamed(text);
        expect(visibleText(message)).to.equal(text);
        expect(select(message, 'p *')).to.be.empty;
      });
    }

    it('closes emphasis next to CJK text', async () => {
      const message = await whole('**(a)**は、これ**"b"**です。~~「c」~~を**中文。**abc');
      expect(textsOf(message, 'strong, del')).to.eql(['(a)', '"b"', '「c」', '中文。']);
    });

    it('nests a fence in a bare fence', async () => {
      const message = await streamed('```\n```sh\na\n```\n```\nb');
      expect(textsOf(message, 'pre, p')).to.eql(['```sh\na\n```', 'b']);
    });

    it('does not take price ranges in a list for a formula', async () => {
      expect(textsOf(await streamed('- $$ cheap\n- $$$ dear'), 'li')).to.eql([
        '$$ cheap',
        '$$$ dear',
      ]);
    });

    it('keeps surplus cells and pads short rows', async () => {
      const message = await whole('a | b\n:-:|--:\n1 | 2 | 3\n4 \\| 5\n');
      expect(textsOf(message, 'td')).to.eql(['1', '2 | 3', '4 | 5', '']);
      expect(select(message, 'th').map((cell) => cell.className)).to.eql(['center', 'right']);
    });

    it('reads a disclosure that is written on one line', async () => {
      const message = await whole('<details><summary>**Log**</summary>body</details> after');
      expect(textsOf(message, 'details > summary > strong, details > p')).to.eql(['Log', 'body']);
      expect(textsOf(message, '.body > p')).to.eql(['after']);
    });

    it('reads CRLF, CR and a byte order mark like the clean text', async () => {
      const message = await streamed('\ufeff# a\r\n\r\nb\rc\r\n```\r\nd\r\ne\r\n```');
      expect(textsOf(message, 'h1, p, pre')).to.eql(['a', 'b\nc', 'd\ne']);
    });

    it('draws tasks as named checkboxes', async () => {
      const boxes = select(await whole('- [x] a\n- [ ] b\n- [link] c'), 'input[disabled]');
      expect(boxes.map((box) => [box.hasAttribute('checked'), box.ariaLabel])).to.eql([
        [true, 'Done'],
        [false, 'Not done'],
      ]);
    });
  });

  describe('maths', () => {
    it('typesets all four kinds of delimiter', async () => {
      const message = await streamed(
        '$a*b$, $2x$ and \\(c_1*d_2\\)\n\n$$\ne\n- f\n=\ng\n$$\n\\[h^2\\]',
      );
      expect(select(message, 'math').map((math) => math.getAttribute('alttext'))).to.eql([
        'a*b',
        '2x',
        'c_1*d_2',
        'e\n- f\n=\ng',
        'h^2',
      ]);
      expect(select(message, 'math[display=block]')).to.have.length(2);
    });

    it('typesets a formula as it grows, without showing its source', async () => {
      const text = '$$\n\\begin{aligned} a &= \\left(\\frac{1}{2}\\right) \\end{aligned}\n$$';
      await streamed(text, [1], (message) => expect(visibleText(message)).not.to.match(/[$\\{]/));
      expect(select(await live(text.slice(0, 42)), 'mfrac')).to.have.length(1);
    });

    it('shows a faulty formula as its source', async () => {
      expect(visibleText(await whole('$\\nonsense{x}$'))).to.equal('\\nonsense{x}');
    });
  });
});
