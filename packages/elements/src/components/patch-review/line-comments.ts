// The comments on the lines of the full view: those that the host keeps, and the one being written.
import { html, nothing, render, type TemplateResult } from 'lit';
import { limits } from '#core';
import { createElement } from '#markdown';
import { iconButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { renderEditor } from '../../controls/text-field.js';
import type { StringsController } from '../../i18n/strings-controller.js';
import type { ReviewDiff } from './review-diff.js';
import { commentIcon } from './review-parts.js';
import type { Comment } from './reviewer.js';

export type Place = Pick<Comment, 'file' | 'hunk' | 'line'>;

const keyOf = ({ file, hunk, line }: Place): string => `${file}:${hunk}:${line}`;

/** Each comment is drawn inside its line, so that it stays with it in one column or two. */
export class LineComments {
  readonly #boxes = new Map<string, HTMLElement>();
  /** Holds the one button that starts a comment. It moves to the line that the reader points at. */
  readonly #offer = createElement('span', { class: 'offer', 'data-chrome': '' });
  /** The comment whose editor is open, with the text that it had then. */
  #editing: Comment | undefined;

  constructor(
    private readonly diff: ReviewDiff,
    private readonly strings: StringsController,
    private readonly lineAt: (place: Place) => HTMLElement | undefined,
  ) {}

  offerAt(place: Place): void {
    const line = this.lineAt(place);
    if (!line || !this.diff.subject.reviewer.queue.keepsMarks) return;
    const label = this.strings.text('reviewCommentOnLine');
    render(
      html`<button
        tabindex="-1"
        aria-label=${label}
        title=${label}
        @click=${() => this.edit(place)}
      >
        ${icon(commentIcon)}
      </button>`,
      this.#offer,
    );
    if (this.#offer.parentNode !== line) line.append(this.#offer);
  }

  async edit(place: Place): Promise<void> {
    if (!(await this.keepDraft())) return;
    const kept = this.diff.subject.patch.comments?.find((each) => keyOf(each) === keyOf(place));
    this.#editing = { ...place, text: kept?.text ?? '' };
    this.draw();
    this.#reveal(place);
  }

  /** In the next frame, since the note that a comment waits takes some of the room. */
  #reveal(place: Place): void {
    requestAnimationFrame(() =>
      this.#boxes.get(keyOf(place))?.scrollIntoView({ block: 'nearest' }),
    );
  }

  /** Saves what is being written, and closes its editor. Returns false if the host refuses it. */
  async keepDraft(): Promise<boolean> {
    const editing = this.#editing;
    if (!editing) return true;
    const text = this.#boxes.get(keyOf(editing))?.querySelector('textarea')?.value ?? '';
    if (text !== editing.text && !(await this.#save({ ...editing, text }))) return false;
    if (this.#editing === editing) this.#closeEditor();
    return true;
  }

  /** Puts each comment on its line. Lines are drawn anew when their colours load, so call it after each pass. */
  draw(): void {
    const comments = [...(this.diff.subject.patch.comments ?? []), this.#editing ?? []].flat();
    const byKey = new Map(comments.map((comment) => [keyOf(comment), comment]));
    for (const [key, box] of this.#boxes) {
      if (byKey.has(key)) continue;
      box.remove();
      this.#boxes.delete(key);
    }
    for (const [key, comment] of byKey) {
      const box =
        this.#boxes.get(key) ?? createElement('div', { class: 'line-comment', 'data-chrome': '' });
      const line = this.lineAt(comment);
      this.#boxes.set(key, box);
      if (line && box.parentNode !== line) {
        line.append(box);
        box.querySelector('textarea')?.focus();
      }
      render(
        comment === this.#editing ? this.#renderEditor(comment) : this.#renderKept(comment),
        box,
      );
    }
  }

  #renderEditor(comment: Comment): TemplateResult {
    const keep = (): void => void this.keepDraft().then(() => this.#reveal(comment));
    return renderEditor(
      {
        text: comment.text,
        label: 'reviewCommentOnLine',
        confirm: 'reviewComment',
        placeholder: 'reviewCommentHint',
        maxLength: limits.commentLength,
        finish: (written) => (written === undefined ? this.#closeEditor() : keep()),
      },
      this.strings,
    );
  }

  #renderKept(comment: Comment): TemplateResult {
    const { strings } = this;
    const remove = (): void => {
      this.diff.focus();
      void this.#save({ ...comment, text: '' });
    };
    const actions = html`${iconButton(paths.pencil, strings.text('reviewCommentEdit'), () => void this.edit(comment))}
    ${iconButton(paths.cross, strings.text('reviewCommentRemove'), remove)}`;
    return html`<div class="kept">
      ${icon(commentIcon)}
      <p dir="auto">${comment.text}</p>
      ${comment.sent ? html`<span class="tag">${strings.text('reviewCommentSent')}</span>` : nothing}
      ${!comment.sent && this.diff.subject.reviewer.queue.keepsMarks ? actions : nothing}
    </div>`;
  }

  #save(comment: Comment): Promise<boolean> {
    const { reviewer, patch } = this.diff.subject;
    return reviewer.comment(patch, comment);
  }

  #closeEditor(): void {
    this.#editing = undefined;
    this.diff.focus();
    this.draw();
  }
}
