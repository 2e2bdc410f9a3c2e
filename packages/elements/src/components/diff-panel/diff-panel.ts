import { css, html, LitElement } from 'lit';
import type { Patch } from '#core';
import type { PatchPart } from '#patch';
import { GrowingText } from '../code-block/growing-text.js';
import { LazyBody } from '../../controllers/lazy-body.js';
import { baseStyles } from '../../theme/base.styles.js';

const plainStyles = css`
  pre {
    white-space: pre-wrap;
    overflow-wrap: break-word;
  }
`;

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
  static override styles = [baseStyles, plainStyles];

  // Decorators would not fit in the size budget of `stream-message`, which registers this element.
  static override properties = {
    patch: {},
    streaming: { type: Boolean },
    incomplete: { type: Boolean },
    oldText: { attribute: false },
    newText: { attribute: false },
    path: {},
    unified: { type: Boolean, reflect: true },
    fold: { type: Number },
    selectable: { type: Boolean, reflect: true },
    excluded: { attribute: false },
    review: { attribute: false },
  };

  /** The whole patch so far. */
  get patch(): string {
    return this.#source.value;
  }
  set patch(patch: string) {
    this.#source.value = String(patch ?? '');
    this.#receive();
  }

  /** More text is on its way. */
  streaming = false;
  /** The text ended before the patch did. */
  incomplete = false;

  /** The earlier of two texts to compare, or `null` for a new file. */
  oldText: string | null | undefined;
  /** The later of two texts to compare, or `null` for a deleted file. */
  newText: string | null | undefined;
  /** The name of the file that `oldText` and `newText` belong to. */
  path = '';

  /** Keeps edits in one column even when there is room for two. */
  unified = false;
  /** Lines of a file shown before the rest folds away. `0` never folds. */
  fold = 30;

  /** Gives files and hunks a checkbox. */
  selectable = false;
  /** The files and hunks that are left out. */
  excluded: readonly PatchPart[] = [];
  /** The number and state to show. Inside a session's message, the panel finds them itself. */
  review: Patch | undefined;

  readonly #source = new GrowingText();
  /** Even an empty patch is something to draw: it says that nothing has changed. */
  #hasPatch = false;
  readonly #body = new LazyBody(
    this,
    () => this.#hasPatch || this.streaming || this.#hasTexts,
    ({ Panel }) => new Panel(this, this.#source),
  );

  /** Adds to the end of `patch`, at a cost that does not grow with it while `streaming`. */
  appendText(delta: string): void {
    this.#source.append(delta);
    this.#receive();
  }

  protected override getUpdateComplete(): Promise<boolean> {
    return this.#body.complete(() => super.getUpdateComplete());
  }

  protected override render(): unknown {
    if (!this.#body.isMissing) return this.#body.current?.render();
    const signed = [this.oldText?.replace(/^./gm, '-$&'), this.newText?.replace(/^./gm, '+$&')];
    const text = this.#hasTexts ? [this.path, ...signed].join('\n') : this.patch;
    return html`<pre dir="ltr">${text}</pre>`;
  }

  get #hasTexts(): boolean {
    return this.oldText !== undefined || this.newText !== undefined;
  }

  #receive(): void {
    this.#hasPatch = true;
    this.requestUpdate();
  }
}
