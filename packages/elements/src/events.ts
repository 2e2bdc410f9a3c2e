// Every event of the kit's elements. An application's own element may dispatch them too.
import type { Answer, Attachment, Command, Feedback, Metadata } from '#core';
import type { PatchPart } from '#patch';
import { hasModifier } from './controls/keys.js';

/**
 * Something the user wants. Dispatched inside a session, it is carried out there once every
 * listener has heard it, unless one of them cancels it.
 */
export class IntentEvent extends Event {
  constructor(type: string) {
    super(type, { bubbles: true, composed: true, cancelable: true });
  }
}

/** The user sends a prompt. */
export class SendEvent extends IntentEvent {
  /** Any JSON to keep on the message, such as `mentions`. A listener may add to it. */
  metadata: Record<string, unknown>;
  /** Whether a listener has called `keepDraft`. */
  isDraftKept = false;

  constructor(
    readonly text: string,
    readonly files: readonly Attachment[] = [],
    /** The id of the message that this is an edit of. */
    readonly replaces?: string,
    metadata?: Metadata,
  ) {
    super('lt-send');
    this.metadata = { ...metadata };
  }

  /** Cancels the event, and leaves the text and the files where the user wrote them. */
  keepDraft(): void {
    this.preventDefault();
    this.isDraftKept = true;
  }
}

/** The user stops the run. */
export class StopEvent extends IntentEvent {
  constructor() {
    super('lt-stop');
  }
}

/** The user answers a request for approval. */
export class AnswerEvent extends IntentEvent {
  constructor(
    readonly askId: string,
    readonly answer: Answer,
  ) {
    super('lt-answer');
  }
}

/** The user rates a reply, comments on it, or with a null `rating` takes both back. */
export class FeedbackEvent extends IntentEvent {
  constructor(
    readonly messageId: string,
    readonly rating: Feedback['rating'] | null,
    readonly comment?: string,
  ) {
    super('lt-feedback');
  }
}

/** The user follows a link. Cancel it to go there yourself, as with a router. */
export class LinkEvent extends Event {
  constructor(
    /** The whole address, even if the link was written as a path. */
    readonly href: string,
  ) {
    super('lt-link', { bubbles: true, composed: true, cancelable: true });
  }
}

/** Offers a click on a link to the page. One that asks for a new tab or window is the browser's. */
export function offerLink(click: MouseEvent): void {
  const link = (click.target as Element).closest<HTMLAnchorElement>('a[href]');
  if (!link || click.defaultPrevented || click.button !== 0 || hasModifier(click)) return;
  if (!link.dispatchEvent(new LinkEvent(link.href))) click.preventDefault();
}

/** The user asks for anything else, such as another reply or a change to the queue. */
export class CommandEvent extends IntentEvent {
  constructor(readonly command: Command) {
    super('lt-command');
  }
}

/** The reader opened or closed something. It does not bubble, since tool calls nest. */
export class DisclosureEvent extends Event {
  constructor(readonly open: boolean) {
    super('lt-toggle');
  }
}

/** The reader paused or resumed the display. */
export class PauseEvent extends Event {
  constructor(readonly paused: boolean) {
    super('lt-pause', { bubbles: true, composed: true });
  }
}

/** The user went to another chat. */
export class SessionEvent extends Event {
  constructor(
    readonly id: string,
    /** They deleted the current chat or undid that, and are still at work in the list. */
    readonly followsDeletion = false,
  ) {
    super('lt-session', { bubbles: true, composed: true });
  }
}

/** The reader took a file or a hunk of a diff in or out. */
export class ExcludeEvent extends Event {
  constructor(readonly excluded: readonly PatchPart[]) {
    super('lt-exclude');
  }
}

/** A `prompt-queue` hands the focus back to the composer, with any text that would be lost. */
export class ReturnEvent extends Event {
  constructor(readonly text: string) {
    super('lt-return');
  }
}

declare global {
  interface GlobalEventHandlersEventMap {
    'lt-send': SendEvent;
    'lt-stop': StopEvent;
    'lt-answer': AnswerEvent;
    'lt-command': CommandEvent;
    'lt-feedback': FeedbackEvent;
    'lt-link': LinkEvent;
    'lt-toggle': DisclosureEvent;
    'lt-pause': PauseEvent;
    'lt-session': SessionEvent;
    'lt-exclude': ExcludeEvent;
    'lt-return': ReturnEvent;
  }
}
