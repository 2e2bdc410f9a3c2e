// A decision scrolls when it has too little room. This says how much of it is then out of sight.
import { css, html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { decisionStrings, reviewStrings } from '../i18n/review.js';
import { StringsController, type StringKey } from '../i18n/strings-controller.js';
import { baseStyles } from '../theme/base.styles.js';
import { token } from '../theme/tokens.js';
import { icon, paths } from './icons.js';

const cueStyles = css`
  :host {
    position: sticky;
    z-index: 2;
    inset-block-end: 0;
    block-size: 0;
    /* What it counts in lines is mostly code. */
    font-size: ${token.fontSizeCode};
  }

  div {
    position: absolute;
    inset: auto 0 0;
    padding-block: 14px 2px;
    background: linear-gradient(transparent, ${token.background} 85%);
    text-align: center;
    pointer-events: none;
  }

  button {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    min-block-size: 24px;
    padding-inline: 10px 6px;
    border: 1px solid ${token.border};
    border-radius: 12px;
    background: ${token.background};
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    vertical-align: top;
    pointer-events: auto;
  }
`;

/** Less than this is padding, and hides nothing. */
const slack = 6;

/** The last child of a box that scrolls. It takes no room, so that it changes nothing that it measures. */
export class OverflowCue extends LitElement {
  static override styles = [baseStyles, cueStyles];

  /** Selects what to count. One with `data-count` stands for so many. If none is hidden, lines are counted. */
  @property() items = '';
  /** The text that counts those. */
  @property() phrase: StringKey = 'moreLinesBelow';

  @state() private count = 0;
  @state() private countsItems = false;
  readonly #strings = new StringsController(this, decisionStrings, reviewStrings);
  #observer: ResizeObserver | undefined;
  #box: HTMLElement | null = null;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#box = this.parentElement;
    this.#box?.addEventListener('scroll', this.#measure, { passive: true });
    this.#observer = new ResizeObserver(this.#measure);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#box?.removeEventListener('scroll', this.#measure);
    this.#observer?.disconnect();
  }

  protected override updated(): void {
    if (!this.#box || !this.isConnected) return;
    for (const element of [this.#box, ...this.#box.children]) this.#observer?.observe(element);
  }

  protected override render(): unknown {
    if (this.count === 0) return nothing;
    const scroll = (): void => this.#box?.scrollBy({ top: 0.75 * this.#box.clientHeight });
    // Keys scroll the box itself, and a screen reader is hidden nothing.
    return html`<div aria-hidden="true">
      <button
        type="button"
        tabindex="-1"
        @mousedown=${(event: Event) => event.preventDefault()}
        @click=${scroll}
      >
        ${this.#strings.text(this.countsItems ? this.phrase : 'moreLinesBelow', { count: this.count })}${icon(paths.arrowDown)}
      </button>
    </div>`;
  }

  readonly #measure = (): void => {
    const box = this.#box;
    if (!box) return;
    const below = box.scrollHeight - box.scrollTop - box.clientHeight;
    const edge = box.getBoundingClientRect().bottom + slack;
    const items = [...(this.items ? box.querySelectorAll<HTMLElement>(this.items) : [])]
      .filter((item) => item.getBoundingClientRect().bottom > edge)
      .reduce((sum, { dataset }) => sum + Number(dataset.count ?? 1), 0);
    const lineHeight = parseFloat(getComputedStyle(this).lineHeight) || 20;
    this.countsItems = items > 0;
    this.count = below > slack ? items || Math.ceil(below / lineHeight) : 0;
  };
}
