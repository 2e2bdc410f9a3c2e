import '../../packages/elements/src/components/diff-panel/define.js';
import { edit } from '../../packages/elements/src/components/diff-panel/fixtures/patches.js';
import { loadGrammar } from '../../packages/markdown/src/index.js';
import type { Mount } from '../race/contender.js';

/** The panel at its most costly: split, coloured and never folded. */
export const mount: Mount = async (container) => {
  const panel = Object.assign(document.createElement('diff-panel'), { fold: 0, streaming: true });
  container.append(panel);
  // The race warms up on markdown, which would leave the grammar to compile during the run.
  await loadGrammar('ts');
  panel.patch = edit;
  await panel.updateComplete;
  panel.patch = '';
  return {
    append: (delta) => panel.appendText(delta),
    end: () => (panel.streaming = false),
  };
};
