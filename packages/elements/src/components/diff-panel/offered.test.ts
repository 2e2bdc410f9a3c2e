import { expect } from 'chai';
import fc from 'fast-check';
import { filter, firstValueFrom } from 'rxjs';
import { createEngine } from '#core';
import { memoryWorkspace, parsePatch, withReview } from '#patch';
import '../chat-message/define.js';

const bodies = fc.constantFrom(
  '--- a/f\n+++ b/f\n@@\n-One.\n+Two.',
  '--- a/g.md\n+++ b/g.md\n@@\n ```\n-a\n+\tb\n ```',
  '--- /dev/null\n+++ b/h\n@@\n+a\n\n+b',
  '*** Begin Patch\n*** Add File: i\n+a\n*** End Patch',
  '-old\n+new',
);
const fences = fc
  .tuple(
    fc.constantFrom('```', '```', '````', '~~~'),
    fc.constantFrom('diff', 'diff', 'PATCH title', '', 'js'),
    bodies,
    fc.constantFrom('$', '$', '$', '$`', ' $', '$ So it ends.', '```', ''),
  )
  .map(([marks, info, body, end]) => `${marks}${info}\n${body}\n${end.replace('$', () => marks)}`);
const within = (first: string, rest: string) => (text: string) =>
  first + text.replaceAll('\n', `\n${rest}`);
const containers = fc.constantFrom(
  within('', ''),
  within('', ''),
  within('> ', '> '),
  within('> ', ''),
  within('- ', '  '),
  within('1. Step\n   ', '   '),
  within('1. Step\n   ', ''),
  within('    ', '    '),
  within('\t', '\t'),
  within('[^1]: Note\n    ', '    '),
  (text) => `<details>\n${text}\n</details>`,
  (text) => `\`\`\`markdown\n${text}\n\`\`\``,
  (text) => `\`\`\`\n${text}\n\`\`\``,
);
const answers = fc
  .tuple(
    fc.array(fc.tuple(fences, containers, containers), { minLength: 1, maxLength: 3 }),
    fc.constantFrom('\n', '\n\n', '\nSo:\n', '\nSo:'),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([blocks, between, lineEnd]) =>
    blocks
      .map(([fence, inner, outer]) => outer(inner(fence)))
      .join(between)
      .replaceAll('\n', lineEnd),
  );
const dividers = fc.constantFrom(
  [],
  [{ type: 'source', url: 'http://127.0.0.1/a' }],
  [{ type: 'custom', name: 'progress', data: 1 }],
  [{ type: 'message.delta', kind: 'thinking', delta: 'Hm.' }],
);
const cuts = fc.array(fc.tuple(fc.nat(150), dividers), { maxLength: 3 });

/** The conversation after a reply that came in several text parts. */
async function reviewed(answer: string, pieces) {
  async function* runner() {
    for (const [index, [length, divider]] of [...pieces, [Infinity, []]].entries()) {
      const partId = `part-${index}`;
      yield { type: 'message.delta', kind: 'text', partId, delta: answer.slice(0, length) };
      yield { type: 'part.end', partId };
      yield* divider;
      answer = answer.slice(length);
    }
  }
  const host = withReview(createEngine({ runner }), memoryWorkspace());
  const ended = firstValueFrom(host.events.pipe(filter(({ type }) => type === 'run.ended')));
  await host.dispatch({ type: 'send', prompt: { id: 'p', text: 'Go' } });
  expect((await ended).outcome).to.equal('done');
  await host.outcomes();
  const { conversation } = host;
  host.close();
  return conversation;
}

async function panelsOf(message) {
  const element = Object.assign(document.createElement('chat-message'), { message });
  await document.body.appendChild(element).updateComplete;
  const texts = [...element.shadowRoot.querySelectorAll('stream-message')];
  await Promise.all(texts.map((text) => text.updateComplete));
  element.remove();
  return texts.flatMap((text) => [...text.shadowRoot.querySelectorAll('diff-panel')]);
}

describe('review and the transcript', () => {
  it('offer and draw the same patches', async () => {
    let count = 0;
    const property = fc.asyncProperty(answers, cuts, async (answer, pieces) => {
      const { messages, patches } = await reviewed(answer, pieces);
      const drawn = (await panelsOf(messages.at(-1)))
        .filter(({ incomplete, patch }) => !incomplete && parsePatch(patch).some((f) => f.path))
        .map(({ patch }) => patch);
      expect(patches.map(({ text }) => text)).to.eql([...new Set(drawn)]);
      count += patches.length;
    });
    await fc.assert(property, { seed: 12, numRuns: 200 });
    expect(count).to.be.above(25);
  });
});
