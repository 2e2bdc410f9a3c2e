// What a message has in the assistant variant: its author, a line for each tool, and typing dots.
import { html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { Part, ToolState } from '#core';
import { icon, paths } from '../../controls/icons.js';
import { chatStrings } from '../../i18n/chat.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController, type StringKey } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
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

const looks: Record<ToolState, { path: string; label: StringKey; isSpelledOut?: true }> = {
  'input-streaming': { path: paths.arc, label: 'toolRunning' },
  'awaiting-approval': { path: paths.shield, label: 'toolAwaitingApproval', isSpelledOut: true },
  running: { path: paths.arc, label: 'toolRunning' },
  done: { path: paths.check, label: 'toolDone' },
  failed: { path: paths.alert, label: 'plainToolFailed', isSpelledOut: true },
  denied: { path: paths.banned, label: 'plainToolDenied', isSpelledOut: true },
  interrupted: { path: paths.halted, label: 'plainStopped', isSpelledOut: true },
};

/** A tool call as one line, with neither its arguments nor its result. */
export class ToolProgress extends InnerElement {
  @property({ attribute: false }) tool: ToolCall | undefined;

  readonly #strings = new StringsController(this, chatStrings, productStrings);

  protected override render(): unknown {
    if (!this.tool) return nothing;
    const { title, name, state, outcomeUnknown } = this.tool;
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
