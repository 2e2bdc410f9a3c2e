import { html, nothing, type TemplateResult } from 'lit';
import type { ToolDiff } from '#core';
import { parseAnsi } from './ansi.js';
import { fieldsOf, textOf } from './describe.js';

export function renderAnsi(output: string): unknown[] {
  return parseAnsi(output).map(({ text, classes }) =>
    classes ? html`<span class=${classes}>${text}</span>` : text,
  );
}

/** A call's arguments, name by name, so that a command or a file's text shows without escapes. */
export function renderInput(input: unknown, shorten = (text: string): string => text): unknown {
  const fields = fieldsOf(input);
  if (!fields) return html`<pre dir="ltr">${shorten(textOf(input))}</pre>`;
  if (fields.length === 0) return nothing;
  return html`<dl dir="ltr">
    ${fields.map(
      ([name, text]) =>
        html`<dt>${name}</dt>
          <dd>${shorten(text)}</dd>`,
    )}
  </dl>`;
}

export function renderDiff(diff: ToolDiff): TemplateResult {
  if ('patch' in diff) return html`<diff-panel .patch=${diff.patch}></diff-panel>`;
  const { path, before, after } = diff;
  return html`<diff-panel .path=${path} .oldText=${before} .newText=${after}></diff-panel>`;
}

/** Characters that reorder or hide text would make a command look like another. */
export const revealControls = (text: string): string =>
  text.replace(
    /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
