import { expect } from 'chai';
import cases from './fixtures/cases.json';
import { bodyOf, select, streamed, structureOf, visibleText, whole } from './testing/messages.js';

// The expectations are model-labelled. Each case names a fault that some chat interface has shipped.
describe('stream-message on known faults', () => {
  for (const { id, input, visible = [], absent = [], neverVisible = [], select: counts } of cases) {
    it(id, async () => {
      const message = await streamed(input, [1], (partial) => {
        for (const text of neverVisible) expect(visibleText(partial)).not.to.include(text);
      });

      for (const text of visible) expect(visibleText(message)).to.include(text);
      for (const text of absent) expect(visibleText(message)).not.to.include(text);
      for (const [selector, count] of Object.entries(counts ?? {})) {
        expect(select(message, selector), selector).to.have.length(count as number);
      }
      expect(structureOf(bodyOf(message))).to.equal(structureOf(bodyOf(await whole(input))));
    });
  }
});
