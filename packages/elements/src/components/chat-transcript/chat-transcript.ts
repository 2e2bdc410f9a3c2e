import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import {
  emptyConversation,
  type Command,
  type Conversation,
  type NewMessage,
  type Session,
} from '#core';
import { approvalsOf, isForUser, isWorking } from '../../controllers/run-state.js';
import { SessionController } from '../../controllers/session-controller.js';
import { loadAssistant, type Participants, type Variant } from '../assistant/variant.js';
import type { MessageActions } from '../chat-message/actions.js';
import type { MessageOwner } from '../chat-message/chat-message.js';
import { renderSuggestions } from '../../parts/asides.js';
import { suggestionStyles } from '../../parts/parts.styles.js';
import type { Renderers } from '../../parts/renderers.js';
import { textButton } from '../../controls/buttons.js';
import { PauseEvent, SendEvent, type IntentEvent } from '../../events.js';
import { FitController, fitStyles } from '../../controllers/fit-controller.js';
import { drawForPrint, PrintController } from '../../controllers/print-controller.js';
import { icon, paths } from '../../controls/icons.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController, type StringKey } from '../../i18n/strings-controller.js';
import { agentAccent } from '../../theme/accent.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import type { ThinkingMode } from '../thinking-strip/thinking-strip.js';
import { Announcer } from './announcer.js';
import { chatTranscriptStyles } from './chat-transcript.styles.js';
import { actionOf } from './keys.js';
import { MessageList } from './message-list.js';
import { shownFromConversation, shownFromMessages, shownFromState } from './shown.js';
import { TailController, type TailParts } from './tail-controller.js';

/**
 * The conversation. It follows the tail until the reader scrolls up or selects text, and stays fast at any length.
 * The CSS parts of `chat-message` are exported too.
 *
 * @element chat-transcript
 * @slot empty - Replaces what an empty conversation shows.
 * @fires {SendEvent} lt-send - An edit or a suggestion is sent. Cancelable.
 * @fires {CommandEvent} lt-command - Another reply, version or page of history is wanted. Cancelable.
 * @fires {FeedbackEvent} lt-feedback - The user rates a reply, or takes that back. Cancelable.
 * @fires {LinkEvent} lt-link - The user follows a link. Cancel it to go there yourself.
 * @fires {PauseEvent} lt-pause - The reader paused or resumed the display.
 * @csspart scroller - The box that scrolls.
 * @csspart message - Each message.
 * @csspart jump - The control that returns to the tail.
 */
export class ChatTranscript extends LitElement {
  static override styles = [
    baseStyles,
    controlStyles,
    suggestionStyles,
    fitStyles,
    chatTranscriptStyles,
  ];

  /** The session to show, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** The conversation to show, as `toConversation` makes it, in place of a session's. */
  @property({ attribute: false }) conversation: Conversation | undefined;
  /** The messages to show, in place of a session's. They are matched by `id`. */
  @property({ attribute: false }) messages: readonly NewMessage[] | undefined;
  /** The last of `messages` is still being written. */
  @property({ type: Boolean }) streaming = false;
  /** Offers to edit and regenerate, outside a session. A session says for itself whether it can. */
  @property({ type: Boolean }) editable = false;
  /** Holds the display still. Events go on arriving, and show when it resumes. */
  @property({ type: Boolean, reflect: true }) paused = false;
  /** Opens everything, and shows raw commands. */
  @property({ type: Boolean }) verbose = false;
  /** Evens out text that arrives in bursts, as on `<stream-message>`. */
  @property({ type: Boolean, reflect: true }) smooth = false;
  /** When thinking is open: `auto`, `open`, `collapsed` or `hidden`. */
  @property() thinking: ThinkingMode = 'auto';
  /** The application's own views: of tool calls and data by name, and above and beneath each message. */
  @property({ attribute: false }) renderers: Renderers | undefined;
  /** The application's actions on a message, after the kit's own. A function of those returns the whole list. */
  @property({ attribute: false }) actions: MessageActions | undefined;
  /** Offers to rate each reply, and to comment on it. */
  @property({ type: Boolean }) feedback = false;
  /** `assistant` is for customers: it shows no model names, tokens, timers or JSON. */
  @property({ reflect: true, useDefault: true }) variant: Variant = 'default';
  /** The names and avatars of the assistant and the user. */
  @property({ attribute: false }) participants: Participants | undefined;
  /** What an empty conversation says, in place of the agent's own greeting. */
  @property() greeting: string | undefined;
  /** The prompts that an empty conversation offers, in place of the agent's own. */
  @property({ attribute: false }) suggestions: readonly string[] | undefined;
  /**
   * A stored session is on its way.
   * @internal
   */
  @property({ attribute: false }) awaited = false;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #announcer = new Announcer(this.#strings);
  readonly #list = new MessageList(this, this.#strings);
  readonly #chat: SessionController = new SessionController(this, {
    onKey: (event) => this.#onKey(event),
    onSend: () => this.#onSend(),
    // Whoever presses Stop must see that it worked.
    onStop: () => this.#setPaused(false),
  });
  readonly #tail = new TailController(
    this,
    () => ({
      scroller: this.#find('.scroller'),
      floor: this.#find('.floor'),
      content: this.#find('.content'),
    }),
    (parts) => this.#lookAround(parts),
  );
  readonly #owner: MessageOwner = {
    request: (intent) => this.#request(intent),
    dispatch: (command) => this.#dispatch(command),
    isHeld: () => !this.#tail.isFollowing,
  };
  #current = shownFromState(undefined, undefined);
  #shownSession: Session | undefined;
  /** The first message at the time that older ones were last asked for. */
  #askedBefore: string | undefined;
  /** Where the reader was when printing began. The tail counts as infinitely far. */
  #scrollBeforePrint: number | undefined;

  constructor() {
    super();
    new FitController(this, '.scroller');
    new PrintController(this);
  }

  /** @internal */
  [drawForPrint](isPrinting: boolean): void {
    const scroller = this.hasUpdated ? this.#find('.scroller') : undefined;
    if (isPrinting)
      this.#scrollBeforePrint ??= this.#tail.isFollowing ? Infinity : scroller?.scrollTop;
    this.#list.isPrinting = isPrinting;
    this.requestUpdate();
    if (isPrinting) return;
    this.performUpdate();
    if (this.#scrollBeforePrint === Infinity) this.#tail.follow();
    else scroller?.scrollTo({ top: this.#scrollBeforePrint });
    this.#scrollBeforePrint = undefined;
  }

  /** Returns to the tail and follows it, resuming a paused display. */
  jumpToLatest(): void {
    this.#setPaused(false);
    this.#tail.follow();
  }

  protected override willUpdate(): void {
    const { messages, conversation } = this;
    const { state, session } = this.#chat;
    if (messages) this.#current = shownFromMessages(messages, this.streaming);
    else if (conversation) this.#current = shownFromConversation(conversation);
    else this.#current = shownFromState(state, this.#current);
    const asks = conversation?.asks.filter(isForUser) ?? approvalsOf(state);
    this.#announcer.notice(this.#current, asks[0], this.variant === 'assistant');
    const isAnother = session !== this.#shownSession;
    this.#shownSession = session;
    if (isAnother) {
      this.#list.forget();
      this.#tail.follow();
    }

    if (!this.paused || isAnother || !this.hasUpdated) this.#list.show(this.#current);
  }

  protected override render(): unknown {
    const { verbose, thinking, renderers, actions, feedback, variant, participants } = this;
    const settings = {
      verbose,
      thinking,
      renderers,
      actions,
      feedback,
      variant,
      participants,
      editable: this.#isEditable,
    };
    const { refusal } = this.#chat;
    return html`
      <div
        class="scroller"
        part="scroller"
        role="log"
        aria-live="off"
        aria-label=${this.#strings.text('conversation')}
        tabindex="0"
        ${agentAccent(this.#conversation?.info.accent)}
      >
        <div class="floor">
          ${this.#renderOlder()}
          <div class="content" @click=${{ handleEvent: this.#holdForReader, capture: true }}>
            ${this.#list.render(settings, this.#owner)}
          </div>
        </div>
        ${this.#list.isEmpty ? this.#renderEmpty() : nothing}
      </div>
      <div class="overlay" data-chrome>
        ${refusal ? html`<p class="pill refusal" role="alert">${refusal}</p>` : nothing}
        ${this.#renderJump()}
      </div>
      ${this.#announcer.render()}
    `;
  }

  get #conversation(): Conversation | undefined {
    return this.conversation ?? this.#chat.state?.conversation;
  }

  get #isEditable(): boolean {
    const { state } = this.#chat;
    if (this.messages || this.conversation || !state) {
      return this.editable && !this.streaming && !this.#current.isStreaming;
    }
    const { capabilities, conversation, connection } = state;
    return !!capabilities.branches && !conversation.run && connection !== 'closed';
  }

  /** The first message, if the host has some from before it. */
  get #oldestId(): string | undefined {
    const conversation = this.messages ? undefined : this.#conversation;
    return conversation?.hasOlder ? conversation.messages[0]?.id : undefined;
  }

  /** Until its host has sent it, a conversation is unknown, and must not look empty. */
  get #whyAbsent(): StringKey | undefined {
    const { state } = this.#chat;
    if (this.messages || this.conversation) return undefined;
    if (state ? state.connection === 'connecting' : this.awaited) return 'loading';
    if (state?.conversation !== emptyConversation || state.connection === 'online')
      return undefined;
    return state.connection === 'offline' ? 'loadsWhenOnline' : 'conversationNotLoaded';
  }

  #renderEmpty(): unknown {
    const strings = this.#strings;
    const conversation = this.#conversation;
    const absence = this.#whyAbsent;
    if (absence) return html`<div class="empty"><p>${strings.text(absence)}</p></div>`;
    const send = (text: string): void => this.#request(new SendEvent(text));
    const { greeting = conversation?.info.greeting, suggestions = conversation?.info.suggestions } =
      this;
    const welcome =
      this.variant === 'assistant'
        ? html`<lt-welcome
            .participant=${this.participants?.assistant}
            .greeting=${greeting}
            ${loadAssistant()}
          ></lt-welcome>`
        : html`<p class="title">${strings.text('emptyTitle')}</p>
            <p dir="auto">${greeting || strings.text('emptyHint')}</p>`;
    return html`<div class="empty">
      <slot name="empty"> ${welcome} ${renderSuggestions(suggestions ?? [], strings, send)} </slot>
    </div>`;
  }

  #renderOlder(): unknown {
    if (this.#oldestId === undefined) return nothing;
    const button = textButton(this.#strings.text('loadOlder'), () => this.#loadOlder());
    return html`<div class="older" data-chrome>${button}</div>`;
  }

  #renderJump(): unknown {
    const strings = this.#strings;
    const { linesAbove } = this.#tail;
    if (!this.paused && linesAbove === 0) return nothing;
    const jump = (): void => {
      this.#keepFocus();
      this.jumpToLatest();
    };
    return html`<button class="pill" part="jump" aria-keyshortcuts="End" @click=${jump}>
      <span ?hidden=${this.variant === 'assistant' && !this.paused}
        >${strings.text(this.paused ? 'paused' : 'linesAbove', { count: linesAbove })}</span
      >
      <b>${strings.text(this.paused ? 'resume' : 'jumpToLatest')}</b>
      ${icon(this.paused ? paths.play : paths.arrowDown)}
    </button>`;
  }

  #lookAround({ scroller, content }: TailParts): void {
    this.#list.wakeNear(scroller, content);
    const isUnasked = this.#oldestId !== undefined && this.#oldestId !== this.#askedBefore;
    if (isUnasked && !this.paused && scroller.scrollTop < scroller.clientHeight) this.#loadOlder();
  }

  #loadOlder(): void {
    const before = (this.#askedBefore = this.#oldestId);
    if (before !== undefined) void this.#chat.dispatch({ type: 'history.load', before });
  }

  /** Something that the reader opens must stay where it is, and not be pushed up by what it shows. */
  readonly #holdForReader = (event: Event): void => {
    const isOpener = (target: EventTarget): boolean =>
      target instanceof HTMLElement && target.ariaExpanded === 'false';
    if (!this.#current.isStreaming && event.composedPath().some(isOpener)) this.#tail.release();
  };

  #onKey(event: KeyboardEvent): void {
    const action = actionOf(event, this.#chat.scope);
    if (action === 'scroll-up') return this.#tail.releaseForUpward(event);
    if (action) event.preventDefault();
    if (action === 'jump') this.jumpToLatest();
    if (action === 'page-up' || action === 'page-down')
      this.#tail.page(action === 'page-up' ? -1 : 1);
    if (action === 'start') this.#tail.showStart();
    if (action === 'pause') this.#setPaused(!this.paused);
    if (action === 'details') this.#list.toggleDetails();
    if (action === 'previous' || action === 'next')
      this.#list.moveFocus(action === 'next' ? 1 : -1);
  }

  /** A prompt that is only queued adds nothing to the tail, so the reader stays where they are. */
  #onSend(): void {
    const { state } = this.#chat;
    if (!isWorking(state) && !state?.conversation.queue.length) this.jumpToLatest();
  }

  #setPaused(paused: boolean): void {
    if (paused === this.paused) return;
    this.paused = paused;
    this.dispatchEvent(new PauseEvent(paused));
  }

  #request(intent: IntentEvent): void {
    if (intent instanceof SendEvent) this.#keepFocus();
    void this.#chat.request(intent);
  }

  #dispatch(command: Command): void {
    if (command.type === 'branch.select')
      this.#list.followSwitch(command.messageId, this.#showVersion);
    this.#keepFocus();
    if (command.type === 'regenerate' || command.type === 'resume') this.jumpToLatest();
    void this.#chat.dispatch(command);
  }

  /** The reader stays with the version that they chose, however long the branch below it is. */
  readonly #showVersion = (control: HTMLElement, isLast: boolean): void => {
    if (this.matches(':focus-within')) control.focus({ preventScroll: true });
    if (isLast && this.#tail.isFollowing) return;
    this.#tail.release();
    control.scrollIntoView({ block: 'nearest' });
  };

  /** The control that was used is about to go, and the chat's keys need the focus to stay in it. */
  #keepFocus(): void {
    if (this.matches(':focus-within')) this.#find('.scroller').focus({ preventScroll: true });
  }

  #find(selector: string): HTMLElement {
    return this.renderRoot.querySelector(selector) as HTMLElement;
  }
}
