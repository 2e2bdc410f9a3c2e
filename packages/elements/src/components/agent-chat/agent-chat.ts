import { html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { ClientTool, SessionDirectory, SessionState } from '#core';
import { AgentSession } from '../agent-session/agent-session.js';
import { isWorking } from '../../controllers/run-state.js';
import { SessionController } from '../../controllers/session-controller.js';
import { loadAssistant, type Participants, type Variant } from '../assistant/variant.js';
import type { MessageActions } from '../chat-message/actions.js';
import { messagePartNames } from '../chat-transcript/message-list.js';
import { renderNotice } from '../../parts/asides.js';
import { noticeStyles } from '../../parts/parts.styles.js';
import type { Renderers } from '../../parts/renderers.js';
import type { Upload } from '../prompt-composer/attachments.js';
import type { SlashCommand } from '../prompt-composer/completions.js';
import type { MentionSource } from '../prompt-composer/mention-list.js';
import { iconButton, textButton } from '../../controls/buttons.js';
import { PauseEvent } from '../../events.js';
import { FitController, fitStyles } from '../../controllers/fit-controller.js';
import { paths } from '../../controls/icons.js';
import { isTouchOnly } from '../../controls/keys.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import type { ThinkingMode } from '../thinking-strip/thinking-strip.js';
import { agentChatStyles } from './agent-chat.styles.js';
import { SourceController } from './source-controller.js';

/** Nothing has been said, and there is no model or lost connection to report. */
function isUnused(state: SessionState | undefined): boolean {
  if (!state) return true;
  const {
    conversation: { messages, info, run },
    unsent,
    connection,
  } = state;
  const hasNews = /offline|closed/.test(connection) || (info.model && !info.models?.length);
  return !hasNews && !run && messages.length + unsent.length === 0;
}

/**
 * A whole chat in one tag. It fills the height that its parent gives it, and is 36 rem tall
 * otherwise, or as tall as a `max-height` around it allows. The events and CSS parts of the
 * elements in it all reach the page.
 *
 * @element agent-chat
 * @slot header-start - At the start of the header, such as a title.
 * @slot header-end - At the end of the header, such as a menu.
 * @slot empty - Replaces what an empty conversation shows.
 * @slot panel - Above the composer.
 * @slot tools - In the composer, beside the attachment button.
 * @slot status - Replaces the `turn-status`.
 * @slot composer - Replaces the `prompt-composer`.
 * @fires {SendEvent} lt-send - The user sends. Cancel it to handle the text yourself, or call `keepDraft()` to leave it in the composer.
 * @fires {StopEvent} lt-stop - The user stops the run. Cancelable.
 * @fires {AnswerEvent} lt-answer - The user answers a request for approval. Cancelable.
 * @fires {CommandEvent} lt-command - The user asks for anything else. Cancelable.
 * @fires {FeedbackEvent} lt-feedback - The user rates a reply, or takes that back. Cancelable.
 * @fires {LinkEvent} lt-link - The user follows a link. Cancel it to go there yourself.
 * @fires {PauseEvent} lt-pause - The reader paused or resumed the display.
 * @fires {SessionEvent} lt-session - The user goes to another chat of its history.
 * @csspart list - The `session-list`, with `history` or a `directory`.
 * @csspart header - The header. If nothing is put in it, it appears with the first message.
 * @csspart transcript - The `chat-transcript`.
 * @csspart dock - All that is beneath the transcript.
 */
export class AgentChat extends AgentSession {
  static override styles = [baseStyles, controlStyles, noticeStyles, fitStyles, agentChatStyles];

  /**
   * A backend to talk to, when no `session` is set. An `http(s)` or relative address is sent the
   * conversation, and its answer is decoded. A `ws(s)` address is a liveturn daemon.
   */
  @property() src: string | undefined;
  /**
   * Keeps many chats, and lists them. With an HTTP `src` they are kept in this browser, under this
   * name if one is given. With a daemon they are the daemon's.
   */
  @property({ type: String }) history: string | boolean | undefined;
  /** The chats to list and open, in place of `src`. With `history`, the element sets it. */
  @property({ attribute: false }) directory: SessionDirectory | undefined;
  /** The chat that is open. At first it is the one that this tab had. Clear it to start a new one. */
  @property({ attribute: 'session-id', reflect: true }) sessionId: string | undefined;
  /** Runs calls of tools that the backend declares, as in `createSession`. Read when a chat opens. */
  @property({ attribute: false }) tools: Readonly<Record<string, ClientTool>> | undefined;
  /** Opens everything, and shows raw commands. */
  @property({ type: Boolean }) verbose = false;
  /** Evens out text that arrives in bursts, as on `<stream-message>`. */
  @property({ type: Boolean, reflect: true }) smooth = false;
  /** When thinking is open: `auto`, `open`, `collapsed` or `hidden`. */
  @property() thinking: ThinkingMode = 'auto';
  /** Holds the transcript still. Events go on arriving, and Stop and approvals still work. */
  @property({ type: Boolean, reflect: true }) paused = false;
  /** Shown while the composer is empty. */
  @property() placeholder: string | undefined;
  /** The types of file to take, as for a file input. By default, any. */
  @property() accept = '';
  /** Stores each attached file, so that the prompt carries its address and not its content. */
  @property({ attribute: false }) upload: Upload | undefined;
  /** What to offer after a character such as `@`. Those chosen are sent as `metadata.mentions`. */
  @property({ attribute: false }) mentions: readonly MentionSource[] | undefined;
  /** The application's slash commands. One with `onRun` runs in the page. */
  @property({ attribute: false }) commands: readonly SlashCommand[] = [];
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

  readonly #strings = new StringsController(this, chatStrings);
  readonly #source = new SourceController(this);
  readonly #chat = new SessionController(this, {
    watch: (state) => [
      state.problem,
      state.conversation.info.models,
      state.connection,
      isWorking(state),
      isUnused(state),
    ],
  });

  constructor() {
    super();
    new FitController(this, '.frame');
  }

  /** Puts the caret in the composer. */
  override focus(options?: FocusOptions): void {
    if (!this.hasUpdated) return void this.updateComplete.then(() => this.focus(options));
    const replacement = this.querySelector<HTMLElement>(':scope > [slot=composer]');
    (replacement ?? this.renderRoot.querySelector('prompt-composer'))?.focus(options);
  }

  /** Puts text in the composer, in place of its selection, and the caret after it. */
  insertText(text: string): void {
    if (!this.hasUpdated) return void this.updateComplete.then(() => this.insertText(text));
    const replacement = this.querySelector('prompt-composer');
    (replacement ?? this.renderRoot.querySelector('prompt-composer'))?.insertText(text);
  }

  protected override get opening(): Promise<void> | undefined {
    return this.#source.opening;
  }

  protected override get draftsName(): string | undefined {
    return this.drafts ?? this.#source.history?.name;
  }

  protected override render(): unknown {
    const { problem = this.#source.problem, connection = 'closed' } = this.#chat.state ?? {};
    const isPlain = this.variant === 'assistant';
    // A host that is online has only one kind of problem: it cannot store.
    const plain = connection === 'online' ? 'plainNotSaved' : 'plainUnreachable';
    const text = problem && isPlain ? this.#strings.text(plain) : problem;
    const level = connection === 'closed' ? 'error' : 'warning';
    const retry = this.#source.problem
      ? textButton(this.#strings.text('retry'), this.#source.retry)
      : nothing;
    // A slot that is passed on always counts as filled, and would hide the default.
    const hasEmptyState = !!this.querySelector(':scope > [slot=empty]');
    const emptySlot = html`<slot
      name="empty"
      slot=${hasEmptyState ? 'empty' : 'unused'}
      @slotchange=${() => this.requestUpdate()}
    ></slot>`;
    const { history, hasHistory } = this.#source;
    const isCovered = !!history?.isDrawerOpen;
    const isBare = !(
      hasHistory ||
      isPlain ||
      this.closest('agent-dock') ||
      this.querySelector(':scope > :is([slot^=header], [slot=status])')
    );
    const isHeaderEmpty = isBare && !this.paused && isUnused(this.#chat.state);
    // It can take the focus, so that a click on plain text leaves the chat's keys working.
    const column = html`<div class="column" tabindex="-1" ?inert=${isCovered}>
      <div
        class="header ${isHeaderEmpty ? 'empty' : ''}"
        part="header"
        @slotchange=${() => this.requestUpdate()}
      >
        ${history?.renderStart()}
        <slot name="header-start"></slot>
        <slot name="status">${this.#renderStatus(isBare && !isHeaderEmpty)}</slot>
        <span class="end"
          >${this.#renderPause()}${history?.renderEnd()}<slot name="header-end"></slot
        ></span>
      </div>
      <chat-transcript
        part="transcript"
        exportparts="scroller,message,jump,${messagePartNames}"
        .verbose=${this.verbose}
        .thinking=${this.thinking}
        .renderers=${this.renderers}
        .actions=${this.actions}
        .feedback=${this.feedback}
        .variant=${this.variant}
        .participants=${this.participants}
        .greeting=${this.greeting}
        .suggestions=${this.suggestions}
        .paused=${this.paused}
        .awaited=${hasHistory && !!this.sessionId && !problem}
        @lt-pause=${({ paused }: PauseEvent) => (this.paused = paused)}
        @lt-send=${this.#returnFocus}
        >${emptySlot}</chat-transcript
      >
      <div class="dock" part="dock">
        ${isPlain ? nothing : html`<tool-activity></tool-activity>`}
        <div role="alert">
          ${text ? renderNotice({ level, text }, this.#strings, retry) : nothing}
        </div>
        <slot name="panel"></slot>
        <div class="decisions">
          <patch-review exportparts="review-card,full-review,allow-all"></patch-review>
          <approval-card
            exportparts="approval,form,field,control,button"
            .variant=${this.variant}
            @lt-answer=${this.#returnFocus}
          ></approval-card>
        </div>
        <slot name="composer">
          <prompt-composer
            exportparts="composer,input,send,stop,completions,attachment,picker,more-settings,meter,queue,unsent,action,button"
            .commands=${this.commands}
            .placeholder=${this.placeholder}
            .accept=${this.accept}
            .variant=${this.variant}
            .upload=${this.upload}
            .mentions=${this.mentions}
            ><slot name="tools" slot="tools"></slot
          ></prompt-composer>
        </slot>
      </div>
    </div>`;
    const list = html`<div class="chats ${isCovered ? 'open' : ''}">${history?.renderList()}</div>`;
    return html`<div class="frame">${hasHistory ? list : nothing}${column}</div>`;
  }

  protected override firstUpdated(): void {
    if (this.autofocus) this.focus({ preventScroll: true });
  }

  readonly #returnFocus = (): void => {
    if (!isTouchOnly()) this.focus();
  };

  #renderStatus(saysReady: boolean): unknown {
    if (this.variant !== 'assistant') {
      return html`<turn-status
        ?brief=${!!this.#chat.state?.conversation.info.models?.length}
        .saysReady=${saysReady}
        exportparts="spinner,totals,connection"
      ></turn-status>`;
    }
    return html`<lt-assistant-header
      .participant=${this.participants?.assistant}
      .connection=${this.#chat.state?.connection}
      ${loadAssistant()}
    ></lt-assistant-header>`;
  }

  #renderPause(): unknown {
    const { paused } = this;
    if (!paused && (this.variant === 'assistant' || !isWorking(this.#chat.state))) return nothing;
    const toggle = (): void => {
      this.paused = !paused;
      this.dispatchEvent(new PauseEvent(this.paused));
      // The button goes when the run ends, and would take the focus with it.
      if (paused) this.#returnFocus();
    };
    const label = this.#strings.text(paused ? 'resume' : 'pause');
    return iconButton(paused ? paths.play : paths.pause, `${label} (Alt+P)`, toggle);
  }
}
