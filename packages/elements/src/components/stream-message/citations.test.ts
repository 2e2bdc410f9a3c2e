import { expect } from 'chai';
import { html } from 'lit';
import { runningChat, text } from '../../testing/chat.js';
import { all, mount, one, painted, press, until } from '../../testing/dom.js';
import { isOnScreen } from '../../testing/on-screen.js';
import type { StreamMessage } from './stream-message.js';

const source = (name: string) => ({ url: `https://example.com/${name}`, title: `About ${name}` });
const shown = (root: Element) => one(root, '.body').textContent;

async function draw(markdown: string, citations: object[]) {
  const message = await mount<StreamMessage>(
    html`<stream-message .text=${markdown} .citations=${citations}></stream-message>`,
  );
  await message.updateComplete;
  return message;
}

describe('citations', () => {
  /** A `§` stands where a claim ends. */
  const places = {
    'It is **very warm.**§ And dry.': 'It is very warm.[1] And dry.',
    'Same. Same.§ Same.§': 'Same. Same.[1] Same.[2]',
    'See [the §docs](https://example.com/same) or `x§y`, (here).§':
      'See the docs[1] or xy[2], (here).[3]',
    'Said ([site](https://example.com/a_(b)))§. More': 'Said (site)[1]. More',
    '1. One\n2. Two 😀§\n\n> 東京です。§次': 'OneTwo 😀[1]東京です。[2]次',
    '```\nall done\n```\n\nall done§ now': 'all done[1] now',
    '| a | b |\n| - | - |\n| c§ | d |': 'abc[1]d',
  };
  for (const [written, expected] of Object.entries(places)) {
    it(`stand where the claim ends in ${JSON.stringify(written)}`, async () => {
      const offsets = [...written.matchAll(/§/g)].map(({ index }, count) => index - count);
      const message = await draw(
        written.replaceAll('§', ''),
        offsets.map((offset) => ({ ...source('a'), offset })),
      );
      const outsideFences = [...one(message, '.body').children].filter(
        ({ localName }) => localName !== 'code-block',
      );
      expect(outsideFences.map(({ textContent }) => textContent).join('')).to.equal(expected);
    });
  }

  it('are made of [1] beside a list of sources, but not in code or beyond the list', async () => {
    const message = await draw('Yes [1, 2] and[2]. Not `a[1]` or [3].', [source('a'), source('b')]);
    expect(all(message, '.citation a').map(({ href }) => href.at(-1))).to.eql(['a', 'b', 'b']);
    expect(shown(message)).to.equal('Yes [1][2] and[2]. Not a[1] or [3].');
  });

  it('arrive without redrawing the text, stay while it grows, and copy as links', async () => {
    const { chat, emit } = await runningChat();
    await emit(text('First **claim** here. Then *more*.\n\nSecond claim.'));
    const kept = () => [one(chat, 'strong'), one(chat, 'strong').firstChild, one(chat, 'em')];
    const before = kept();
    await emit(
      { type: 'source', ...source('a'), markBack: 28 },
      { type: 'source', ...source('b'), markBack: 0 },
    );
    await until(() => all(chat, '.citation').length === 2);
    await emit(text(' And **the** rest.'), { type: 'run.ended', outcome: 'done' });
    expect(shown(one(chat, 'stream-message'))).to.equal(
      'First claim here.[1] Then more.Second claim.[2] And the rest.',
    );
    expect(kept().every((node, index) => node === before[index])).to.equal(true);

    const copied: string[] = [];
    navigator.clipboard.writeText = async (words) => void copied.push(words);
    await press(all(chat, 'chat-message').at(-1)!, 'Copy message');
    expect(copied[0]).to.contain('here.[[1]](<https://example.com/a>) Then');
  });

  it('show their source on focus, as text, until Esc', async () => {
    const cited = {
      url: 'javascript:alert(1)',
      title: '<b>Title</b>',
      excerpt: 'The passage',
      offset: 6,
    };
    const message = await draw('Claim.', [cited]);
    const link = one(message, '.citation a');
    expect(link.hasAttribute('href')).to.equal(false);
    link.focus();
    await until(() => isOnScreen('<b>Title</b>') && isOnScreen('The passage'));
    link.dispatchEvent(
      new KeyboardEvent('keydown', { key: 'Escape', bubbles: true, composed: true }),
    );
    await painted();
    expect(isOnScreen('The passage')).to.equal(false);
  });
});
