import { html, nothing, type TemplateResult } from 'lit';
import type { ToolDiff } from '../../../core/src/views.js';
import { loadDiffPanel } from '../shared/diff-elements.js';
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

/** Until the panel has loaded, or if it cannot, the change shows as plain text. */
export function renderDiff(diff: ToolDiff): TemplateResult {
  loadDiffPanel();
  const text = 'patch' in diff ? diff.patch : `${diff.path}\n${diff.after ?? ''}`;
  const plain = customElements.get('diff-panel') ? nothing : html`<pre dir="ltr">${text}</pre>`;
  if ('patch' in diff) return html`<diff-panel .patch=${diff.patch}>${plain}</diff-panel>`;
  const { path, before, after } = diff;
  return html`<diff-panel .path=${path} .oldText=${before} .newText=${after}>${plain}</diff-panel>`;
}
