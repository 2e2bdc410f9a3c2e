// The elements that show a message's fences. Each loads when the first fence of its kind is drawn.
import { createElement, type Drawing, type FenceTarget, type FenceWanted } from '#markdown';
import { loadDefinition, type ImportDefinition } from '../../load-late.js';

/** A `diff-panel` or a `code-block`, or a stand-in that asks to be replaced once that has loaded. */
export function fenceTarget({ isDiff, replace }: FenceWanted, drawing: Drawing): FenceTarget {
  const tag = isDiff ? 'diff-panel' : 'code-block';
  if (customElements.get(tag)) return isDiff ? diffPanelTarget(drawing) : codeBlockTarget(drawing);
  void customElements.whenDefined(tag).then(replace);
  return standInTarget(tag, fenceElements[tag], drawing);
}

export const fenceElements = {
  'code-block': () => import('../code-block/define.js'),
  'diff-panel': () => import('../diff-panel/define.js'),
};

function standInTarget(tag: string, load: ImportDefinition, drawing: Drawing): FenceTarget {
  const element = document.createElement(tag);
  const code = element.appendChild(createElement('pre', { class: 'stand-in', tabindex: '0' }));
  if (drawing.foldCode > 0) code.style.setProperty('--_fold', String(drawing.foldCode));
  drawing.waitFor(loadDefinition(element, load));
  return {
    element,
    write: ({ text, replaces }) => (replaces ? code.replaceChildren(text) : code.append(text)),
  };
}

function codeBlockTarget(drawing: Drawing): FenceTarget {
  const element = createElement('code-block', {
    part: 'code-block',
    exportparts: 'code, code-header',
  });
  // The last line feed belongs to the closing fence, so each is held until more code follows.
  let held = '';
  return {
    element,
    write({ text, replaces }, { language }) {
      element.language = language;
      element.fold = drawing.foldCode;
      const code = replaces ? text : held + text;
      held = code.endsWith('\n') ? '\n' : '';
      const shown = held ? code.slice(0, -1) : code;
      if (replaces) element.code = shown;
      else if (shown) element.appendText(shown);
    },
  };
}

function diffPanelTarget(drawing: Drawing): FenceTarget {
  const element = createElement('diff-panel', {
    part: 'diff-panel',
    exportparts: 'file-header, patch-actions',
  });
  const { fold } = element;
  return {
    element,
    write({ text, replaces }, { closed, terminated }) {
      if (replaces) element.patch = text;
      else if (text) element.appendText(text);
      element.fold = drawing.foldCode === 0 ? 0 : fold;
      element.streaming = !closed;
      element.incomplete = closed && !terminated;
    },
  };
}
