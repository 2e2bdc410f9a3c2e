import type { Code } from '../blocks/block.js';
import { createElement } from './nodes.js';
import type { Drawing } from './drawing.js';

/** New code: to be added, or to take the place of all earlier code. */
export interface Change {
  text: string;
  replaces: boolean;
}

/** One way to show a fence. */
export interface FenceTarget {
  readonly element: HTMLElement & { updateComplete?: Promise<unknown> };
  write(change: Change, block: Code): void;
  dispose?(): void;
}

export function codeBlockTarget(drawing: Drawing): FenceTarget {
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

export function diffPanelTarget(drawing: Drawing): FenceTarget {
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

export type CustomTargetFactory = (
  drawing: Drawing,
  onFailure: (error: unknown) => void,
) => FenceTarget;

/** The application's own targets, by language in lower case. */
export const customTargets = new Map<string, CustomTargetFactory>();
