import { css, html, LitElement, type PropertyValues, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { createPatch } from '../../../patch/src/index.js';
import { baseStyles } from '../theme/base.styles.js';
import { token } from '../theme/tokens.js';

/**
 * Shows a unified diff, or the difference between two texts.
 *
 * @element diff-panel
 */
export class DiffPanel extends LitElement {
  static override styles = [
    baseStyles,
    css`
      div {
        font-family: ${token.fontMono};
        white-space: pre-wrap;
      }
      [data-marker='+'] {
        background: ${token.diffAdded};
      }
      [data-marker='-'] {
        background: ${token.diffRemoved};
      }
    `,
  ];

  /** The whole patch so far. */
  @property() patch = '';
  /** More text is on its way. */
  @property({ type: Boolean }) streaming = false;
  /** The text ended before the patch did. */
  @property({ type: Boolean }) incomplete = false;
  /** The earlier of two texts to compare, or `null` for a new file. */
  @property({ attribute: false }) oldText: string | null | undefined;
  /** The later of two texts to compare, or `null` for a deleted file. */
  @property({ attribute: false }) newText: string | null | undefined;
  /** The name of the file that `oldText` and `newText` belong to. */
  @property() path = '';

  /** Adds to `patch`. */
  appendText(delta: string): void {
    this.patch += delta;
  }

  protected override willUpdate(changed: PropertyValues): void {
    const { path, oldText: before = null, newText: after = null } = this;
    if (changed.has('oldText') || changed.has('newText')) {
      void createPatch({ path, before, after }).then((patch) => (this.patch = patch));
    }
  }

  protected override render(): TemplateResult[] {
    return this.patch
      .split('\n')
      .map((line) => html`<div data-marker=${line.charAt(0)}>${line}</div>`);
  }
}
