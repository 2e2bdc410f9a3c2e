import { expect } from 'chai';
import fc from 'fast-check';
import { cuts, documents, longDocuments } from './testing/documents.js';
import { bodyOf, end, feed, live, mount, structureOf, whole } from './testing/messages.js';

const seed = 20_260_101;

async function expectSame(actual, expected) {
  expect(structureOf(bodyOf(actual))).to.equal(structureOf(bodyOf(expected)));
  expected.remove();
}

describe('stream-message on generated documents', () => {
  it('ends with the same DOM however the text is cut', () =>
    fc.assert(
      fc.asyncProperty(documents, cuts(9), async (text, sizes) => {
        const message = mount({ streaming: true });
        await feed(message, text, sizes);
        await expectSame(await end(message), await whole(text));
        expect(bodyOf(message).textContent).not.to.match(/[\ufdd0\ufdd1]/);
        message.remove();
      }),
      { seed, numRuns: 400 },
    ));

  it('ends with the same DOM however a long block is cut', () =>
    fc.assert(
      fc.asyncProperty(longDocuments, cuts(600), async (text, sizes) => {
        const message = mount({ streaming: true });
        await feed(message, text, [...sizes, 300]);
        await expectSame(await end(message), await whole(text));
        message.remove();
      }),
      { seed, numRuns: 30 },
    ));

  it('shows the same for a prefix whether it came in pieces or at once', () =>
    fc.assert(
      fc.asyncProperty(documents, cuts(9), fc.nat(), async (document, sizes, cut) => {
        // A formula that does not parse yet keeps its last good form, which depends on the way there.
        const text = document
          .replace(/\$|\\[([]|\\begin|math/g, '')
          .slice(0, cut % (document.length + 1));
        const message = await live('');
        await feed(message, text, sizes);
        await expectSame(message, await live(text));
        expect(bodyOf(message).textContent).not.to.match(/[\ufdd0\ufdd1]/);
        message.remove();
      }),
      { seed, numRuns: 200 },
    ));

  it('keeps nothing of a text that was replaced, shortened, or ended and then continued', () =>
    fc.assert(
      fc.asyncProperty(
        fc.oneof({ arbitrary: documents, weight: 15 }, longDocuments),
        documents,
        fc.nat(),
        fc.boolean(),
        async (first, second, cut, streaming) => {
          const message = await whole(first, { streaming });
          const kept = first.slice(0, cut % (first.length + 1));
          for (const text of [kept, kept + second, second]) {
            message.text = text;
            await expectSame(await end(message), await whole(text));
          }
          message.remove();
        },
      ),
      { seed, numRuns: 120 },
    ));
});
