/**
 * `import 'liveturn/mermaid'` has `mermaid` fences drawn as diagrams. It only registers the
 * renderer: the element loads with the first such fence, and the library when that has closed.
 */
import { createElement, registerFenceRenderer } from '#markdown';
import type { StreamMessage } from '../components/stream-message/stream-message.js';
import { loadDefinition } from '../load-late.js';

registerFenceRenderer('mermaid', (container) => {
  const diagram = container.appendChild(createElement('lt-diagram'));
  // Light children show only until the element is defined.
  const standIn = diagram.appendChild(createElement('pre'));
  standIn.style.whiteSpace = 'pre-wrap';
  void loadDefinition(diagram, () => import('./diagram.define.js'));
  return {
    update({ code, streaming }) {
      const { foldCode } = container.parentElement as StreamMessage;
      Object.assign(diagram, { code, streaming, fold: foldCode });
      standIn.textContent = diagram.matches(':defined') ? '' : code;
    },
  };
});
