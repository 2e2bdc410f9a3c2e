import { css, html, LitElement, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { baseStyles } from '../theme/base.styles.js';

/**
 * Draws markdown while it streams.
 *
 * @element stream-message
 */
export class StreamMessage extends LitElement {
  static override styles = [
    baseStyles,
    css`
      div {
        white-space: pre-wrap;
        overflow-wrap: anywhere;
      }
    `,
  ];

  /** The whole markdown so far. */
  @property() text = '';

  /** Whether more text may come. */
  @property({ type: Boolean, reflect: true }) streaming = false;

  /** Lines shown before a fence folds. `0` never folds. */
  @property({ type: Number, attribute: 'fold-code' }) foldCode = 8;

  /** Adds to the end of `text`. */
  appendText(delta: string): void {
    this.text += delta;
  }

  protected override render(): TemplateResult {
    return html`<div dir="auto">${this.text}</div>`;
  }
}
