import { expect } from 'chai';
import { bodyOf, flatten, streamed, structureOf, whole } from './testing/messages.js';

const spec = await (await fetch('/node_modules/commonmark-spec/spec.txt')).text();
const examples = [...spec.matchAll(/^`{32} example\n([^]*?)^\.\n([^]*?)^`{32}$/gm)].map(
  ([, markdown, html], index) => ({
    number: index + 1,
    markdown: markdown!.replaceAll('→', '\t'),
    html: html!.replaceAll('→', '\t'),
  }),
);

const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, i) => from + i);

/** The examples that come out differently on purpose, by the kinds that docs/markdown.md lists. */
const departures = {
  'HTML is text': [
    21,
    31,
    ...range(148, 191),
    201,
    308,
    309,
    344,
    ...range(475, 477),
    491,
    494,
    524,
    536,
    ...range(613, 617),
    623,
    ...range(625, 631),
    642,
    643,
  ],
  'links have safe schemes': [596, 598, 599, 601],
  'bare addresses are links': [602, 608, 611, 612],
  'a star between digits multiplies': [356],
  'a definition that nothing uses is text': [
    204, 207, 208, 210, 317, 537, 538, 544, 545, 563, 565, 567, 571, 592,
  ],
  'a fence may be indented': [134],
  'a sublist may be indented too little': [297],
  'bold may have a space inside': [379, 391],
  'bold may start at a quotation mark': [380],
  'an address may hold spaces': [488],
};

/** Markup reduced to its meaning, so that wrappers, controls and white space do not count. */
function meaningOf(node: Node): string {
  if (node instanceof Text) return node.data.replace(/[ \t\n]+/g, ' ').replaceAll('<', '&lt;');
  if (!(node instanceof Element)) return '<!>';
  const name = node.localName;
  const address = (value: string | null) => decodeURIComponent(new URL(value!, location.href).href);
  if (name === 'pre') return `<pre>${encodeURI(node.textContent!.replace(/\n+$/, ''))}</pre>`;
  if (name === 'img')
    return `<img ${address(node.getAttribute('src'))} ${node.getAttribute('alt')}>`;
  if (name === 'button') return `<img ${address(node.getAttribute('title'))} ${node.textContent}>`;
  const inside = [...node.childNodes].map(meaningOf).join('');
  if (node.matches('body, .body, .definition, .group, .fence, code-block')) return inside;
  if (node.matches('li > p')) return ` ${inside} `;
  const attributes = [
    node.hasAttribute('href') && address(node.getAttribute('href')),
    node.getAttribute('title'),
    node.getAttribute('start'),
    (node.matches('.loose') || node.matches(':is(ul, ol):not(.body *):has(> li > p)')) && 'loose',
  ];
  return `<${[name, ...attributes.filter(Boolean)].join(' ')}>${inside}</${name}>`;
}

const normalise = (root: Node) =>
  meaningOf(root)
    .replace(/ +/g, ' ')
    .replace(/ *(<\/?(?:p|li|ul|ol|blockquote|pre|hr|br|h\d)\b[^>]*>) */g, '$1')
    .trim();

describe('stream-message on the CommonMark specification', () => {
  it('draws every example as the specification does, but for the listed departures', async () => {
    const different = [];
    for (const { number, markdown, html } of examples) {
      const message = await whole(markdown);
      const expected = normalise(new DOMParser().parseFromString(html, 'text/html').body);
      const actual = normalise(flatten(bodyOf(message)));
      if (actual !== expected) different.push(number);
      message.remove();
    }

    expect(examples).to.have.length(652);
    expect(different).to.have.members(Object.values(departures).flat());
  });

  it('ends with the same DOM however an example is cut', async () => {
    for (const { number, markdown } of examples) {
      const expected = await whole(markdown);
      for (const sizes of [[1], [2 + (number % 5), 1, 7]]) {
        const message = await streamed(markdown, sizes);
        expect(structureOf(bodyOf(message)), markdown).to.equal(structureOf(bodyOf(expected)));
        message.remove();
      }
      expected.remove();
    }
  });
});
