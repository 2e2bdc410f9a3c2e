import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { iconButton } from '../../controls/buttons.js';
import { paths } from '../../controls/icons.js';
import { chatStrings } from '../../i18n/chat.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import { token } from '../../theme/tokens.js';

const uploadStyles = css`
  .attachments li:has(lt-upload) {
    position: relative;
  }

  .attachments li:has(lt-upload button) {
    border-color: color-mix(in srgb, ${token.danger} 45%, transparent);
  }

  .attachments.sending {
    justify-content: end;
    padding: 0 0 8px;
  }

  .sending li {
    min-block-size: 28px;
    padding-inline-end: 8px;
  }

  lt-upload > span {
    color: ${token.textFaint};
    font-variant-numeric: tabular-nums;
  }

  [role='progressbar'] {
    position: absolute;
    inset: auto 4px 0;
    block-size: 2px;
    overflow: hidden;
  }

  [role='progressbar'] > div {
    inline-size: var(--_done, 30%);
    border-block-start: 2px solid ${token.accent};
  }

  @media (prefers-reduced-motion: no-preference) {
    [aria-valuenow] > div {
      transition: inline-size 150ms;
    }

    [role='progressbar']:not([aria-valuenow]) > div {
      animation: sweep 1s infinite alternate ease-in-out;
    }
  }

  @keyframes sweep {
    to {
      margin-inline-start: 70%;
    }
  }
`;

/** How far an upload has come, or its Retry. It is drawn in a file's chip, in or above the composer. */
export class UploadStatus extends InnerElement {
  static override styles = uploadStyles;

  @property({ attribute: false }) name = '';
  /** From 0 to 1, once the application has said. */
  @property({ attribute: false }) progress: number | undefined;
  /** Set if it has failed. */
  @property({ attribute: false }) retry: (() => void) | undefined;

  readonly #strings = new StringsController(this, chatStrings, productStrings);

  protected override render(): unknown {
    const strings = this.#strings;
    const { name, progress, retry } = this;
    if (retry) return iconButton(paths.retry, strings.text('retryUpload', { name }), retry);
    const percent = progress === undefined ? undefined : Math.round(progress * 100);
    return html`<span aria-hidden="true">
        ${progress === undefined ? nothing : strings.number(progress, { style: 'percent' })}
      </span>
      <div
        role="progressbar"
        aria-label=${strings.text('uploading', { name })}
        aria-valuenow=${percent ?? nothing}
      >
        <div></div>
      </div>`;
  }

  /** Not by the `style` attribute, which a strict CSP blocks. */
  protected override updated(): void {
    const { progress } = this;
    this.style.setProperty('--_done', progress === undefined ? null : `${progress * 100}%`);
  }
}
