import { html, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { ApprovalAsk, Message } from '#core';
import type { StringsController } from '../../i18n/strings-controller.js';
import { argumentOf, callOf, verbOf } from '../tool-row/describe.js';
import type { Shown } from './shown.js';

const linesKept = 3;

/** Tells a screen reader each phase of a reply once, and never its tokens. */
export class Announcer {
  readonly #strings: StringsController;
  #lines: { key: number; text: string }[] = [];
  #count = 0;
  #replyId: string | undefined;
  #askId: string | undefined;

  constructor(strings: StringsController) {
    this.#strings = strings;
  }

  /** With `isPlain` it speaks to a customer, and gives no technical reasons or arguments. */
  notice(
    { live, settled, isStreaming }: Shown,
    ask: ApprovalAsk | undefined,
    isPlain: boolean,
  ): void {
    const endedId = this.#replyId;
    this.#replyId = isStreaming ? live?.id : undefined;
    if (endedId !== this.#replyId) {
      const ended = live?.id === endedId ? live : settled.findLast(({ id }) => id === endedId);
      if (ended) this.#say(this.#endingOf(ended, isPlain));
      // A reply that has only taken its server's id is not a new one.
      if (isStreaming && (ended || endedId === undefined))
        this.#say(this.#strings.text('replyStarted'));
    }
    if (ask && ask.id !== this.#askId) {
      const call = callOf(ask, live);
      const name = ask.name ?? call?.name ?? '';
      const subject =
        ask.title ?? call?.title ?? (isPlain ? verbOf(name) : `${name} ${argumentOf(ask)}`.trim());
      this.#say(
        this.#strings.text(ask.kind === 'approval' ? 'approvalAsked' : 'answerAsked', { subject }),
      );
    }
    this.#askId = ask?.id;
  }

  /** Each line is a new node, so that the same words are spoken again for the next reply. */
  render(): TemplateResult {
    const lines = repeat(
      this.#lines,
      ({ key }) => key,
      ({ text }) => html`<p>${text}</p>`,
    );
    return html`<div class="visually-hidden" aria-live="polite" data-chrome>${lines}</div>`;
  }

  #endingOf({ outcome, error }: Message, isPlain: boolean): string {
    if (outcome === 'interrupted') return this.#strings.text('replyInterrupted');
    if (outcome !== 'failed') return this.#strings.text('replyDone');
    if (isPlain) return this.#strings.text('plainFailed');
    return this.#strings.text('replyFailed', { reason: error?.message ?? '' });
  }

  #say(text: string): void {
    this.#lines = [...this.#lines, { key: this.#count++, text }].slice(-linesKept);
  }
}
