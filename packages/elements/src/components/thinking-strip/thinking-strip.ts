import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { disclosureStyles } from '../../controls/disclosure.styles.js';
import { Disclosure } from '../../controls/disclosure.js';
import { icon, paths } from '../../controls/icons.js';
import { pinToEnd } from '../../controllers/pin-to-end.js';
import { formatDuration } from '../../i18n/formats.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { thinkingStripStyles } from './thinking-strip.styles.js';

/** `auto` is open while the model thinks, and folded afterwards. */
export type ThinkingMode = 'auto' | 'open' | 'collapsed' | 'hidden';

/**
 * A model's reasoning, as muted markdown beside the agent's accent. With no text it draws nothing.
 * Once the reader has opened or closed it, that choice holds.
 *
 * @element thinking-strip
 * @fires {DisclosureEvent} lt-toggle - The reader opened or closed it. Does not bubble.
 * @csspart thinking-summary - The line that opens and closes it.
 * @csspart thinking-body - The reasoning.
 * @cssprop --lt-agent-accent - The colour of the mark and the rule.
 */
export class ThinkingStrip extends LitElement {
  static override styles = [baseStyles, disclosureStyles, thinkingStripStyles];

  /** Whether more reasoning may come. */
  @property({ type: Boolean }) streaming = false;
  /** How long the model thought, in milliseconds. */
  @property({ type: Number }) duration: number | undefined;
  /** When it is open: `auto`, `open`, `collapsed` or `hidden`. */
  @property({ reflect: true, useDefault: true }) mode: ThinkingMode = 'auto';
  /**
   * Someone may be reading it, so it stays open when the streaming ends.
   * @internal
   */
  @property({ attribute: false }) held = false;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #disclosure = new Disclosure(
    this,
    () => this.mode === 'open' || (this.mode !== 'collapsed' && (this.streaming || this.held)),
  );
  #text = '';
  #hasText = false;
  /** What the markdown has yet to be given, or undefined if it needs the whole text. */
  #undrawn: string | undefined;

  /** The whole reasoning so far, as markdown. */
  @property()
  set text(text: string) {
    this.#text = text ?? '';
    this.#hasText = /\S/.test(this.#text);
    this.#undrawn = undefined;
  }
  get text(): string {
    return this.#text;
  }

  /** Whether the reasoning is in view. Setting it counts as the reader's choice. */
  set open(open: boolean) {
    this.#disclosure.choose(open);
  }
  get open(): boolean {
    return this.#disclosure.isOpen;
  }

  /** Adds to the end of `text`. */
  appendText(delta: string): void {
    this.#text += delta;
    this.#hasText ||= /\S/.test(delta);
    if (this.#undrawn !== undefined) this.#undrawn += delta;
    this.requestUpdate();
  }

  protected override render(): unknown {
    if (!this.#hasText || this.mode === 'hidden') return nothing;
    const { isOpen, toggle, onKey } = this.#disclosure;
    return html`
      <button
        class="line ${this.streaming ? 'streaming' : ''}"
        part="thinking-summary"
        aria-expanded=${isOpen}
        aria-keyshortcuts="Control+O"
        @click=${toggle}
        @keydown=${onKey}
      >
        ${icon(paths.lamp)}<span>${this.#label()}</span>
        <span class="chevron">${icon(paths.chevron)}</span>
      </button>
      ${isOpen ? this.#renderBody() : this.#renderFindable()}
    `;
  }

  protected override updated(): void {
    const markdown = this.renderRoot.querySelector('stream-message');
    if (markdown && this.#undrawn === undefined) markdown.text = this.#text;
    else if (this.#undrawn) markdown?.appendText(this.#undrawn);
    this.#undrawn = markdown ? '' : undefined;
  }

  #label(): string {
    const strings = this.#strings;
    if (this.streaming) return strings.text('thinking');
    if (!this.duration) return strings.text('thought');
    const wholeSeconds = Math.max(1, Math.round(this.duration / 1000)) * 1000;
    return strings.text('thoughtFor', { duration: formatDuration(strings, wholeSeconds) });
  }

  #renderBody(): unknown {
    const isPreview = this.mode !== 'open' && !this.#disclosure.wasOpenedByReader;
    return html`<div
      class="body ${isPreview ? 'preview' : ''}"
      part="thinking-body"
      tabindex=${isPreview ? 0 : nothing}
      role="group"
      aria-label=${this.#label()}
      @keydown=${this.#disclosure.onKey}
      ${pinToEnd(this.streaming)}
    >
      <stream-message .streaming=${this.streaming}></stream-message>
    </div>`;
  }

  /** Folded, it is plain text that costs no parsing, and that the browser's search can open. */
  #renderFindable(): unknown {
    if (this.streaming) return nothing;
    return html`<div hidden="until-found" @beforematch=${this.#disclosure.toggle}>
      ${this.#text}
    </div>`;
  }
}
