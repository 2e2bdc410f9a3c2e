import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Note } from '../state/pane.js';
import { iconButton } from './controls.js';

/** A two-column list, as the body of a note. */
export function definitions(
  rows: readonly (readonly [term: string, meaning: string])[],
): TemplateResult {
  return html`<dl tabindex="0">
    ${rows.map(
      ([term, meaning]) =>
        html`<dt>${term}</dt>
          <dd dir="auto">${meaning}</dd>`,
    )}
  </dl>`;
}

/** The live region is always there, or screen readers would miss its first text. */
export function noteView(note: Note | undefined, dismiss: () => void): TemplateResult {
  return html`<div slot="panel">
    <div class="visually-hidden" role="status">${note?.title}</div>
    ${
      note
        ? keyed(
            note,
            html`<section class="note ${note.isError ? 'error' : ''}" aria-label="Command output">
              <header><span>${note.title}</span>${iconButton('close', 'Dismiss', dismiss)}</header>
              ${note.body ? html`<div class="note-body">${note.body}</div>` : nothing}
            </section>`,
          )
        : nothing
    }
  </div>`;
}
