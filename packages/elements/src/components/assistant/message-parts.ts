// What a message has in the assistant variant: its author, a line for each tool, and typing dots.
import { html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { Part, ToolState } from '#core';
import { icon, paths } from '../../controls/icons.js';
import { chatStrings } from '../../i18n/chat.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController, type StringKey } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import type { Renderers } from '../../parts/renderers.js';
import { CardController } from '../tool-row/card-controller.js';
import { isUnderway, verbOf, type ToolCall } from '../tool-row/describe.js';
import { avatarStyles, renderAvatar } from './avatar.js';
import { messageStyles } from './message-parts.styles.js';
import type { Participant } from './variant.js';

/** The avatar and the name above a message, if it has any. It brings the message's styles. */
export class Author extends InnerElement {
  static override styles = [avatarStyles, messageStyles];

  @property({ attribute: false }) participant: Participant | undefined;
  /** What to call someone who has no name. */
  @property({ attribute: false }) standIn = '';

  protected override render(): unknown {
    const { participant } = this;
    if (!participant) return nothing;
    return html`<div class="author" part="author" data-chrome>
      ${renderAvatar(participant)}<bdi class="ellipsis">${participant.name || this.standIn}</bdi>
    </div>`;
  }
}

const looks: Record<
  ToolState | 'waiting',
  { path: string; label: StringKey; isSpelledOut?: true }
> = {
  'input-streaming': { path: paths.arc, label: 'toolRunning' },
  'awaiting-approval': { path: paths.shield, label: 'toolAwaitingApproval', isSpelledOut: true },
  waiting: { path: paths.pencil, label: 'waitingForYou', isSpelledOut: true },
  running: { path: paths.arc, label: 'toolRunning' },
  done: { path: paths.check, label: 'toolDone' },
  failed: { path: paths.alert, label: 'plainToolFailed', isSpelledOut: true },
  denied: { path: paths.banned, label: 'plainToolDenied', isSpelledOut: true },
  interrupted: { path: paths.halted, label: 'plainStopped', isSpelledOut: true },
};

/** A tool call as one line, with neither its arguments nor its result, and its renderer's view. */
export class ToolProgress extends InnerElement {
  @property({ attribute: false }) tool: ToolCall | undefined;
  @property({ attribute: false }) renderers: Renderers | undefined;

  readonly #strings = new StringsController(this, chatStrings, productStrings);
  readonly #card = new CardController(this);

  protected override render(): unknown {
    const { tool } = this;
    if (!tool) return nothing;
    return html`${this.#card.replacesRow ? nothing : this.#renderLine(tool)}${this.#card.render(tool)}`;
  }

  #renderLine({ title, name, state: own, outcomeUnknown }: ToolCall): unknown {
    const state = this.#card.waitsForUser ? 'waiting' : own;
    const { path, label, isSpelledOut } = looks[state] ?? looks.running;
    return html`<div class="progress" part="tool-summary" data-state=${state}>
      ${icon(path)}<bdi class="ellipsis">${title ?? verbOf(name)}</bdi>
      <span class=${isSpelledOut ? 'state' : 'visually-hidden'}>
        ${this.#strings.text(outcomeUnknown ? 'toolOutcomeUnknown' : label)}
      </span>
    </div>`;
  }
}

const showsActivity = (part: Part): boolean =>
  part.type === 'tool'
    ? isUnderway(part.state)
    : part.type === 'text' && !!part.streaming && !!part.text;

/** Three dots at the end of a live reply, whenever nothing else in it shows that work goes on. */
export class Typing extends InnerElement {
  @property({ attribute: false }) parts: readonly Part[] = [];

  protected override render(): unknown {
    if (this.parts.some(showsActivity)) return nothing;
    // The transcript has told screen readers already.
    return html`<div class="typing" part="typing" aria-hidden="true"><i></i><i></i><i></i></div>`;
  }
}
