import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import { token } from '../../theme/tokens.js';
import { verbOf } from '../tool-row/describe.js';

const summaryStyles = css`
  :host([variant='assistant']) {
    .card {
      gap: 10px;
      padding: 14px 16px;
      border-color: ${token.border};
      border-radius: calc(${token.radius} * 1.6);
    }

    .heading {
      font-weight: 600;
    }

    .heading .icon {
      color: ${token.accent};
    }

    .body:not(:has(dl, p, diff-panel, .not-loaded)) {
      display: none;
    }

    .subject {
      border-radius: ${token.radius};
    }

    lt-request-summary > :is(dl, p) {
      margin: 0;
      padding: 10px 12px;
      background: ${token.raised};
      font-size: ${token.fontSizeSmall};
      overflow-wrap: anywhere;
      white-space: pre-wrap;
    }

    dl {
      grid-template-columns: fit-content(40%) minmax(0, 1fr);
      gap: 4px 16px;
      font-family: inherit;
      font-size: ${token.fontSizeSmall};
      white-space: normal;
    }

    dl dl {
      gap: 0 10px;
    }

    dl + dl {
      margin-block-start: 6px;
    }

    .options .button {
      flex: 1 1 auto;
      min-block-size: 38px;
      border-radius: ${token.radius};
      font-size: inherit;
    }
  }
`;

const isRecord = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** All of what an approval would allow, as labelled values with no JSON. It styles the card too. */
export class RequestSummary extends InnerElement {
  static override styles = summaryStyles;

  @property({ attribute: false }) input: unknown;
  /** Makes a text safe to judge by its looks. */
  @property({ attribute: false }) reveal = (text: string): string => text;

  readonly #strings = new StringsController(this, productStrings);

  protected override render(): unknown {
    const { input } = this;
    if (input == null || Object.keys(isRecord(input) ? input : { input }).length === 0)
      return nothing;
    const view = this.#renderValue(input);
    return typeof view === 'string' ? html`<p dir="auto">${view}</p>` : view;
  }

  #renderValue(value: unknown): unknown {
    if (typeof value === 'boolean') return this.#strings.text(value ? 'yes' : 'no');
    // A number stays as it is written, since it may be an order's or a year.
    if (!isRecord(value)) return this.reveal(String(value ?? '')) || '—';
    if (Array.isArray(value)) {
      const items = value.map((item) => this.#renderValue(item));
      return items.every((item) => typeof item === 'string') ? items.join('\n') || '—' : items;
    }
    const rows = Object.entries(value).map(
      ([name, field]) =>
        html`<dt>${this.reveal(verbOf(name))}</dt>
          <dd>${this.#renderValue(field)}</dd>`,
    );
    return rows.length > 0 ? html`<dl>${rows}</dl>` : '—';
  }
}
