import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { OutcomeNotice } from '../../controllers/outcome-notice.js';
import { copyText } from '../../controls/copy-text.js';
import { paths } from '../../controls/icons.js';
import { saveFile } from '../../controls/save-file.js';
import { blockStrings } from '../../i18n/blocks.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { token } from '../../theme/tokens.js';
import { blockButton, blockButtonStyles, savePath } from '../../controls/block-button.js';
import { asCsv, asTabSeparated } from './table-text.js';

/** The buttons under a finished table, which copy it or save it as CSV. */
export class TableActions extends LitElement {
  static override styles = [
    baseStyles,
    blockButtonStyles,
    css`
      :host {
        display: flex;
        align-items: center;
        justify-content: end;
        gap: 4px;
        padding-inline: 5px;
        color: ${token.textFaint};
        font-size: ${token.fontSizeSmall};
        -webkit-user-select: none;
        user-select: none;
      }

      @media print {
        :host {
          display: none;
        }
      }
    `,
  ];

  @property({ attribute: false }) table!: HTMLTableElement;

  readonly #strings = new StringsController(this, blockStrings);
  readonly #notice = new OutcomeNotice(this);

  protected override render(): TemplateResult {
    const strings = this.#strings;
    const notice = this.#notice.key;
    return html`<span role="status">${notice ? strings.text(notice) : nothing}</span>
      ${blockButton(notice === 'codeCopied' ? paths.check : paths.copy, strings.text('copyTable'), this.#copy)}
      ${blockButton(savePath, strings.text('saveTable'), this.#save)}`;
  }

  #copy(): void {
    const copying = copyText(asTabSeparated(this.table), this);
    void this.#notice.after(copying, { done: 'codeCopied', failed: 'codeCopyFailed' });
  }

  #save(): void {
    saveFile('table.csv', asCsv(this.table), 'text/csv');
  }
}
