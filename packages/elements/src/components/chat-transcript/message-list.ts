import { html, type ReactiveController, type ReactiveElement } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import { versionsOf, type Message } from '#core';
import type { ChatMessage, MessageOwner } from '../chat-message/chat-message.js';

import { partNames } from '../../parts/part-list.js';
import { detailsOf, proseOf } from '../../parts/prose.js';
import type { StringsController } from '../../i18n/strings-controller.js';
import { Pages, type Page } from './pages.js';
import { hasSameOutline, messagesOf, shownFromState, type Shown } from './shown.js';

/** Every CSS part of a message, for `exportparts`. */
export const messagePartNames = `${partNames},author,avatar,typing,prompt,actions,action,button`;

type Settings = Pick<
  ChatMessage,
  | 'verbose'
  | 'thinking'
  | 'renderers'
  | 'editable'
  | 'actions'
  | 'feedback'
  | 'variant'
  | 'participants'
>;

/** As few elements as can be: some of the browser's work for each frame visits every one. */
function renderAsleep(message: Message, { variant }: Settings): unknown {
  const details = variant !== 'assistant' && detailsOf(message.parts);
  const prose = proseOf(message);
  // prettier-ignore
  return details ? html`<div hidden="until-found">${details}</div>${prose}` : prose;
}

/** Draws the messages, each as an article that keeps its DOM for as long as its id is shown. */
export class MessageList implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #strings: StringsController;
  readonly #pages: Pages;
  #shown = shownFromState(undefined, undefined);
  #liveElement: ChatMessage | null = null;
  /** Two conversations may use the same ids, and must not share what the reader opened. */
  #generation = 0;
  /** The version that the reader has asked for, and what to do once it is drawn. */
  #switch: { messageId: string; arrive(): Promise<void> } | undefined;

  constructor(host: ReactiveElement, strings: StringsController) {
    this.#host = host;
    this.#strings = strings;
    this.#pages = new Pages(host);
    host.addController(this);
  }

  get isEmpty(): boolean {
    return this.#pages.all.length === 0;
  }

  forget(): void {
    this.#generation++;
    this.#pages.forget();
    this.show(shownFromState(undefined, undefined));
  }

  show(shown: Shown): void {
    if (!hasSameOutline(this.#shown, shown)) {
      this.#pages.show(messagesOf(shown));
      this.#liveElement = null;
      if (this.#switch && this.#pages.wake(this.#switch.messageId)) {
        void this.#switch.arrive();
        this.#switch = undefined;
      }
    }
    this.#shown = shown;
  }

  set isPrinting(isPrinting: boolean) {
    this.#pages.isPrinting = isPrinting;
  }

  wakeNear(scroller: Element, content: Element): void {
    this.#pages.wakeNear(scroller, content);
  }

  render(settings: Settings, owner: MessageOwner): unknown {
    const pages = this.#pages;
    const { shelved, isStreaming, live } = this.#shown;
    const authors = (['user', 'assistant'] as const).map((role) => this.#authorOf(role, settings));
    const common = [shelved, ...authors, ...Object.values(settings)];
    const renderPage = (page: Page): unknown => {
      const isLast = page === pages.all.at(-1);
      const liveness = isLast && live ? isStreaming : undefined;
      const draw = (): unknown => this.#renderPage(page, settings, owner);
      const progress = pages.progressOf(page);
      // Settings mean nothing to a page that is all asleep, and some change with every run.
      return guard([page, progress, isLast, liveness, ...(progress > 0 ? common : authors)], draw);
    };
    const draw = (): unknown => repeat(pages.all, ({ number }) => number, renderPage);
    return keyed(this.#generation, guard([pages.all, pages.progress, ...common], draw));
  }

  /** A delta skips the list, and goes straight to the one message that it changes. */
  hostUpdated(): void {
    const { live } = this.#shown;
    if (!live) return;
    this.#liveElement ??= this.#host.renderRoot.querySelector('chat-message[data-live]');
    if (this.#liveElement) this.#liveElement.message = live;
  }

  /** Toggles the details of the message that has the focus, or else of the latest reply. */
  toggleDetails(): void {
    const root = this.#host.renderRoot;
    const target =
      root.querySelector<ChatMessage>('article:focus-within chat-message') ??
      [...root.querySelectorAll('chat-message')].findLast(
        ({ message }) => message?.role !== 'user',
      );
    target?.toggleDetails();
  }

  /**
   * Another version takes the place of a message, and of the control that asked for it. Once it is
   * drawn, `onArrival` gets the same control in the new one, and whether that is the last message.
   */
  followSwitch(
    messageId: string,
    onArrival: (control: HTMLElement, isLast: boolean) => void,
  ): void {
    const root = this.#host.renderRoot;
    const used = root.querySelector('chat-message:focus-within')?.shadowRoot?.activeElement;
    const arrive = async (): Promise<void> => {
      await this.#host.updateComplete;
      const shown = [...root.querySelectorAll('chat-message')];
      const element = shown.find(({ message }) => message?.id === messageId);
      await element?.updateComplete;
      const buttons = [
        ...(element?.renderRoot.querySelectorAll<HTMLElement>('.versions button') ?? []),
      ];
      const control = buttons.find(({ title }) => title === used?.ariaLabel) ?? buttons[0];
      if (control) onArrival(control, element === shown.at(-1));
    };
    this.#switch = { messageId, arrive };
  }

  moveFocus(step: 1 | -1): void {
    const articles = [...this.#host.renderRoot.querySelectorAll('article')];
    const index = articles.findIndex((article) => article.matches(':focus-within'));
    const target = index < 0 ? articles.at(-1) : articles[index + step];
    target?.focus({ preventScroll: true });
    target?.scrollIntoView({ block: 'nearest' });
  }

  #authorOf(role: Message['role'], { participants }: Settings): string {
    return (role !== 'system' && participants?.[role]?.name) || this.#strings.text(role);
  }

  #renderPage(page: Page, settings: Settings, owner: MessageOwner): unknown {
    const isFilled = this.#pages.isFilled(page);
    const articles = repeat(
      isFilled ? page.messages : [],
      ({ id }) => id,
      (message) => this.#renderArticle(message, settings, owner),
    );
    return html`<div class="page ${isFilled ? '' : 'unfilled'}">${articles}</div>`;
  }

  #renderArticle(message: Message, settings: Settings, owner: MessageOwner): unknown {
    const isAwake = this.#pages.isAwake(message);
    const classes = isAwake ? message.role : `${message.role} asleep`;
    const author = this.#authorOf(message.role, settings);
    const body = isAwake
      ? this.#renderAwake(message, settings, owner)
      : guard([message, settings.variant], () => renderAsleep(message, settings));
    // prettier-ignore
    return html`<article part="message" class=${classes} tabindex="-1" aria-label=${author}>${body}</article>`;
  }

  #renderAwake(message: Message, settings: Settings, owner: MessageOwner): unknown {
    const { live, shelved, isStreaming } = this.#shown;
    const isLive = message.id === live?.id;
    const versions = versionsOf({ shelved }, message);
    return html`<chat-message
      exportparts=${messagePartNames}
      ?data-live=${isLive}
      .message=${isLive ? live : message}
      .streaming=${isLive && isStreaming}
      .versions=${versions.length > 1 ? versions.map(({ id }) => id) : undefined}
      .editable=${settings.editable}
      .verbose=${settings.verbose}
      .thinking=${settings.thinking}
      .renderers=${settings.renderers}
      .actions=${settings.actions}
      .feedback=${settings.feedback}
      .variant=${settings.variant}
      .participants=${settings.participants}
      .superseded=${message.id !== this.#pages.all.at(-1)?.messages.at(-1)?.id}
      .owner=${owner}
    ></chat-message>`;
  }
}
