import { css, html, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { limits, type Feedback } from '#core';
import { icon } from '../../controls/icons.js';
import { isTouchOnly } from '../../controls/keys.js';
import { renderEditor } from '../../controls/text-field.js';
import { FeedbackEvent } from '../../events.js';
import { chatStrings } from '../../i18n/chat.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import { token } from '../../theme/tokens.js';

const thumb =
  'M5 7l2.4-4.6c1.1 0 1.8.8 1.6 1.9L8.7 6.25h3.4c.9 0 1.5.8 1.3 1.6l-1 4.2c-.15.7-.7 1.2-1.4 1.2H5zM5 7H2.5v6.25H5';

const feedbackStyles = css`
  .actions:has([aria-pressed='true']) {
    --_resting-actions: 1;
  }

  .down .icon {
    rotate: 180deg;
  }

  .icon-button[aria-pressed='true'] {
    color: ${token.accent};
  }

  [aria-pressed='true'] .icon {
    fill: color-mix(in srgb, currentColor 30%, transparent);
  }

  lt-feedback > .link-button {
    margin-inline-start: 6px;
    font-size: inherit;
  }

  lt-feedback > .editor {
    order: 1;
    margin: 4px 0 8px;
    margin-inline-start: 6px;
    font-size: ${token.fontSize};
  }

  @media (forced-colors: active) {
    [aria-pressed='true'] .icon {
      fill: currentColor;
    }
  }
`;

/** The rating of a reply, and its comment. It is drawn in a message's row of actions. */
export class MessageFeedback extends InnerElement {
  static override styles = feedbackStyles;

  @property({ attribute: false }) messageId = '';
  /** What the message holds. */
  @property({ attribute: false }) feedback: Feedback | undefined;
  @property({ attribute: false }) request: ((intent: FeedbackEvent) => void) | undefined;

  /** What the user last chose, which shows even where no host keeps it. */
  @state() private given: Feedback | undefined;
  @state() private isCommenting = false;

  readonly #strings = new StringsController(this, chatStrings, productStrings);
  #hasJustCommented = false;

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('feedback') || changed.has('messageId')) this.given = this.feedback;
    if (changed.has('messageId') || !this.given) this.isCommenting = this.#hasJustCommented = false;
  }

  protected override render(): unknown {
    return html`<span class="tools">${this.#renderThumb('up')}${this.#renderThumb('down')}</span>
      ${this.given ? this.#renderComment(this.given) : nothing}
      <span class="visually-hidden" role="status">
        ${this.#hasJustCommented ? this.#strings.text('feedbackThanks') : nothing}
      </span>`;
  }

  #renderThumb(rating: Feedback['rating']): unknown {
    const label = this.#strings.text(rating === 'up' ? 'goodResponse' : 'badResponse');
    const isChosen = this.given?.rating === rating;
    const choose = (): void => {
      // On a phone the field would bring up the keyboard, for something that is optional.
      this.isCommenting = rating === 'down' && !isTouchOnly();
      this.#give(isChosen ? undefined : { rating });
    };
    return html`<button
      class="icon-button ${rating}"
      part="action"
      aria-label=${label}
      title=${label}
      aria-pressed=${isChosen}
      @click=${choose}
    >
      ${icon(thumb)}
    </button>`;
  }

  #renderComment({ rating, comment }: Feedback): unknown {
    const strings = this.#strings;
    if (!this.isCommenting) {
      return html`<button
        class="link-button"
        title=${comment ?? nothing}
        @click=${() => (this.isCommenting = true)}
      >
        ${strings.text(comment ? 'feedbackThanks' : 'addComment')}
      </button>`;
    }
    const finish = (text: string | undefined): void => {
      this.isCommenting = false;
      if (text) this.#give({ rating, comment: text.trim() });
      this.querySelector<HTMLElement>(`.${rating}`)?.focus();
    };
    const edit = { label: 'comment', placeholder: 'commentHint', confirm: 'sendFeedback' } as const;
    const maxLength = limits.commentLength;
    return renderEditor({ ...edit, text: comment ?? '', maxLength, finish }, strings);
  }

  #give(feedback: Feedback | undefined): void {
    this.given = feedback;
    this.#hasJustCommented = !!feedback?.comment;
    this.request?.(new FeedbackEvent(this.messageId, feedback?.rating ?? null, feedback?.comment));
  }
}
