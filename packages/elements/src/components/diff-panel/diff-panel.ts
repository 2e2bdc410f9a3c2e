import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { Patch } from '#core';
import type { PatchPart } from '#patch';
import { GrowingText } from '../code-block/growing-text.js';
import { standInStyles } from '../code-block/stand-in.styles.js';
import { loadDefinition } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';

/**
 * Shows a unified diff as it streams, or the difference between two texts. Inside a session's
 * message it also shows the patch's number and state, with Review or Undo.
 *
 * @element diff-panel
 * @fires {ExcludeEvent} lt-exclude - The reader took a file or a hunk in or out.
 * @fires {CommandEvent} lt-command - The reader pressed Undo. It bubbles and can be cancelled.
 * @csspart file-header - The bar with a file's name and counts.
 * @csspart patch-actions - The line below the files.
 */
export class DiffPanel extends LitElement {
  static override styles = [baseStyles, standInStyles];

  /** The whole patch so far. */
  @property()
  set patch(patch: string) {
    this.#source.value = String(patch ?? '');
    this.#receive();
  }
  get patch(): string {
    return this.#source.value;
  }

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

  /** Keeps edits in one column even when there is room for two. */
  @property({ type: Boolean, reflect: true }) unified = false;
  /** Lines of a file shown before the rest folds away. `0` never folds. */
  @property({ type: Number }) fold = 30;

  /** Gives files and hunks a checkbox. */
  @property({ type: Boolean, reflect: true }) selectable = false;
  /** The files and hunks that are left out. */
  @property({ attribute: false }) excluded: readonly PatchPart[] = [];
  /** The number and state to show. Inside a session's message, the panel finds them itself. */
  @property({ attribute: false }) review: Patch | undefined;

  readonly #source = new GrowingText();
  /** Even an empty patch is something to draw: it says that nothing has changed. */
  #hasPatch = false;
  #loading: Promise<void> | undefined;

  /** Adds to the end of `patch`, at a cost that does not grow with it while `streaming`. */
  appendText(delta: string): void {
    this.#source.append(delta);
    this.#receive();
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    // The view sets `patch` when it has compared two texts, which starts another update.
    do {
      await super.getUpdateComplete();
      await this.#loading;
      if (this.isConnected) await this.renderRoot.querySelector('lt-diff-view')?.updateComplete;
    } while (this.isUpdatePending);
    return true;
  }

  protected override render(): unknown {
    if (!this.#loading && !this.#hasPatch && !this.streaming && !this.#hasTexts) return nothing;
    const standIn = customElements.get('lt-diff-view') ? nothing : this.#renderStandIn();
    return html`${standIn}<lt-diff-view .panel=${this} .source=${this.#source}></lt-diff-view>`;
  }

  protected override updated(): void {
    const view = this.renderRoot.querySelector('lt-diff-view');
    if (!view || this.#loading) return;
    this.#loading = loadDefinition(view, () => import('./diff-view.define.js'));
    if (view.matches(':defined')) return;
    this.renderRoot.querySelector('pre')?.style.setProperty('--_fold', String(this.fold || 'none'));
    void customElements.whenDefined('lt-diff-view').then(() => this.requestUpdate());
  }

  #renderStandIn(): unknown {
    const signed = [this.oldText?.replace(/^./gm, '-$&'), this.newText?.replace(/^./gm, '+$&')];
    const text = this.#hasTexts ? [this.path, ...signed].join('\n') : this.patch;
    return html`<pre class="stand-in" dir="ltr" tabindex="0">${text}</pre>`;
  }

  get #hasTexts(): boolean {
    return this.oldText !== undefined || this.newText !== undefined;
  }

  #receive(): void {
    this.#hasPatch = true;
    this.requestUpdate();
  }
}
