import { expect } from 'chai';
import { allowImagesFrom } from '#markdown/dom/image-origins.js';
import { bodyOf, live, select, streamed, visibleText, whole } from './testing/messages.js';

describe('stream-message with untrusted text', () => {
  it('shows other HTML as text, and allowed tags without attributes', async () => {
    const html = '<script>a()</script> <img src=x onerror=a()> <style>*{}</style> <!-- b -->';
    const message = await streamed(
      `${html}\n\n<details open id="c">\n\n<kbd onclick="a()">k</kbd>`,
    );
    expect(visibleText(message)).to.equal(`${html} k`);
    expect(select(message, 'script, img, style, [open], [id], [onclick]')).to.be.empty;
    expect(select(message, 'details kbd')).to.have.length(1);
  });

  for (const address of [
    'javascript:a()',
    'JaVaScRiPt:a()',
    '<java\tscript:a()>',
    '&#106;avascript:a()',
    'javascript&colon;a()',
    '&#1;javascript:a()',
    'data:text/html,a',
    'data:image/svg+xml,a',
    'vbscript:a',
    'file:///a',
    'blob:http://127.0.0.1/a',
  ]) {
    it(`neither links to nor loads ${address}`, async () => {
      const text = `[a](${address}) ![b](${address}) [c] <${address}>\n\n[c]: ${address}`;
      const check = (message) => expect(select(message, '[href], [src], button')).to.be.empty;
      check(await streamed(text, [1], check));
    });
  }

  it('opens web links in a new tab that learns nothing', async () => {
    const [link] = select(await whole('[a](http://127.0.0.1/a)'), 'a');
    expect(link).to.include({ target: '_blank', rel: 'noopener noreferrer' });
  });

  it('lets no formula link, load or style', async () => {
    const text = '$\\href{http://127.0.0.1}{a}$ $\\includegraphics{/a}$ $\\style{top:0}{a}$';
    expect(select(await whole(text), '[href], img, [style]')).to.be.empty;
  });

  describe('images', () => {
    const address = `${location.origin}/packages/elements/src/components/stream-message/fixtures/dot.svg`;

    it('loads one only after a click, even inside a link', async () => {
      const message = await whole(`[![a dot](${address})](http://127.0.0.1/away)`);
      expect(select(message, 'img')).to.be.empty;
      const click = new MouseEvent('click', { bubbles: true, cancelable: true });
      bodyOf(message).querySelector('button')!.dispatchEvent(click);

      const image = bodyOf(message).querySelector('img')!;
      await image.decode();
      expect(image).to.include({ alt: 'a dot', referrerPolicy: 'no-referrer' });
      expect(click.defaultPrevented).to.equal(true);
    });

    it('loads at once from an allowed origin, and from no other', async () => {
      const revoke = allowImagesFrom(location.origin);
      const message = await whole(`![a](${address}) ![b](${location.origin}@127.0.0.1:1/b)`);
      revoke();
      expect(select(message, 'img').map((image) => image.getAttribute('alt'))).to.eql(['a']);
      expect(select(await whole(`![a](${address})`), 'img')).to.be.empty;
    });

    it('shows the description of one whose address cannot be resolved', async () => {
      expect(visibleText(await whole('![a](https:[) ![b](http://[)'))).to.equal('a b');
    });

    it('refuses an origin that is not one', () => {
      expect(() => allowImagesFrom('*')).to.throw('needs origins like');
    });
  });

  describe('beyond its limits', () => {
    const depthOf = (element: Element) => 1 + Math.max(0, ...[...element.children].map(depthOf));
    const floods = {
      'a 1 MB line': 'word'.repeat(250_000),
      'unclosed brackets': '['.repeat(50_000),
      'unclosed links': '[a]('.repeat(20_000),
      'nested quotations': '>'.repeat(20_000),
      'nested lists': '- '.repeat(20_000),
      'nested emphasis': `${'*a '.repeat(10_000)}b${' a*'.repeat(10_000)}`,
      'nested tags': '<details><sub>'.repeat(5000),
      'half-closed bold': '**a, '.repeat(20_000),
      'brackets that are no address': '[a](b c) '.repeat(10_000),
      'padded dollar signs': '$ and '.repeat(20_000),
      'unclosed environments': '\\begin{align} and then '.repeat(5000),
      'names with double underscores': '__init__ '.repeat(10_000),
      'unused definitions': '[a]: /a/long/path\n'.repeat(2000),
      'a wide table': `${'|a'.repeat(1000)}\n${'|-'.repeat(1000)}\n${'b\n'.repeat(1000)}`,
    };
    for (const [name, flood] of Object.entries(floods)) {
      it(`shows ${name} as text`, async () => {
        for (const draw of [whole, live]) {
          const message = await draw(`${flood} end`);
          const text = bodyOf(message).textContent!;
          expect(text.length).to.be.above(flood.length * 0.9);
          expect(text.slice(-3)).to.equal('end');
          expect(depthOf(bodyOf(message))).to.be.below(80);
          message.remove();
        }
        // WebKit is slow to lay out a megabyte with nowhere to break it.
      }).timeout(180_000);
    }

    it('shows the rest as one plain block after too many blocks', async () => {
      const message = await whole(`${'```\n```\n'.repeat(4000)}# end`, { hidden: true });
      const blocks = bodyOf(message).querySelectorAll('code-block');
      expect(blocks.length).to.be.below(3100);
      expect(blocks[blocks.length - 1]!.code.endsWith('```\n# end')).to.equal(true);
    });
  });
});
