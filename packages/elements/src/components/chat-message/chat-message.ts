import { html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { countSteps, describeError, type Attachment, type Command, type Message } from '#core';
import { renderFile, renderNotice } from '../../parts/asides.js';
import { PartList } from '../../parts/part-list.js';
import { partStyles } from '../../parts/parts.styles.js';
import { citedProseOf, proseOf } from '../../parts/prose.js';
import { mountRenderer, type Renderer, type Renderers } from '../../parts/renderers.js';
import { iconButton, textButton } from '../../controls/buttons.js';
import { disclosureStyles } from '../../controls/disclosure.styles.js';
import { CommandEvent, SendEvent, type IntentEvent } from '../../events.js';
import { copyText } from '../../controls/copy-text.js';
import { paths } from '../../controls/icons.js';
import { renderEditor, textFieldStyles, type Edit } from '../../controls/text-field.js';
import { formatDuration } from '../../i18n/formats.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController, type StringKey } from '../../i18n/strings-controller.js';
import { loadLate } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { loadAssistant, type Participants, type Variant } from '../assistant/variant.js';
import type { ThinkingMode } from '../thinking-strip/thinking-strip.js';
import { actionsFor, renderAction, type MessageAction, type MessageActions } from './actions.js';
import { chatMessageStyles } from './chat-message.styles.js';

/** What a transcript does for the messages in it. */
export interface MessageOwner {
  request(intent: IntentEvent): void;
  dispatch(command: Command): void;
  /** The reader has scrolled away from the tail. */
  isHeld(): boolean;
}

const copiedNoteMs = 2000;

const isResumable = ({ native }: Message): boolean => native?.liveturn?.resumable === true;

const renderOwnView = (renderer: Renderer<Message> | undefined, message: Message): unknown =>
  renderer ? html`<slot class="own" ${mountRenderer(renderer, message)}></slot>` : nothing;

/** An edit keeps the metadata of its message, less any mention that it takes out of the text. */
function editOf(message: Message, text: string, files: readonly Attachment[] = []): SendEvent {
  const edit = new SendEvent(text, files, message.id, message.metadata);
  const { mentions } = edit.metadata;
  if (Array.isArray(mentions)) {
    const isGone = (label: string): boolean =>
      proseOf(message).includes(label) && !text.includes(label);
    edit.metadata.mentions = mentions.filter((mention) => !isGone(mention?.label));
  }
  return edit;
}

/**
 * One prompt or reply: its parts in order, how it ended, and its actions.
 *
 * @element chat-message
 * @fires {SendEvent} lt-send - An edit or a suggestion is sent.
 * @fires {CommandEvent} lt-command - Another reply, the rest of this one, or another version is wanted.
 * @fires {FeedbackEvent} lt-feedback - The user rates the reply, or takes that back.
 * @fires {LinkEvent} lt-link - The user follows a link. Cancel it to go there yourself.
 * @csspart author - The avatar and the name above it.
 * @csspart avatar - The avatar.
 * @csspart typing - The dots of a reply that is on its way, in the assistant variant.
 * @csspart prompt - The bubble of a user's message.
 * @csspart text - Each `stream-message`.
 * @csspart thinking - Each `thinking-strip`. Its own parts are exported too.
 * @csspart tool - Each `tool-row`. Its own parts are exported too.
 * @csspart tool-group - The line that reads and searches fold into.
 * @csspart earlier-steps - The line that the earlier steps of a long reply fold into.
 * @csspart plan - A checklist.
 * @csspart notice - A notice or an error.
 * @csspart sources - The list of sources.
 * @csspart file - A file or an image.
 * @csspart suggestion - A prompt that can be clicked.
 * @csspart actions - The row beneath the message.
 * @csspart action - Each icon button.
 * @csspart button - Each button with a label.
 */
export class ChatMessage extends LitElement {
  static override styles = [
    baseStyles,
    controlStyles,
    disclosureStyles,
    textFieldStyles,
    partStyles,
    chatMessageStyles,
  ];

  /** The message. */
  @property({ attribute: false }) message: Message | undefined;
  /** It is still being written. Without this, nothing in it shows as running. */
  @property({ type: Boolean }) streaming = false;
  /** Offers to edit a prompt, to regenerate a reply and to switch versions. */
  @property({ type: Boolean }) editable = false;
  /** The ids of all versions of this message, oldest first. */
  @property({ attribute: false }) versions: readonly string[] | undefined;
  /** Opens everything, and shows raw commands. */
  @property({ type: Boolean }) verbose = false;
  /** Evens out text that arrives in bursts, as on `<stream-message>`. */
  @property({ type: Boolean, reflect: true }) smooth = false;
  /** When thinking is open: `auto`, `open`, `collapsed` or `hidden`. */
  @property() thinking: ThinkingMode = 'auto';
  /** The application's own views: of tool calls and data by name, and above and beneath the message. */
  @property({ attribute: false }) renderers: Renderers | undefined;
  /** The application's actions, after the kit's own. A function of those returns the whole list. */
  @property({ attribute: false }) actions: MessageActions | undefined;
  /** Offers to rate a reply, and to comment on it. */
  @property({ type: Boolean }) feedback = false;
  /** `assistant` is for customers: it shows no model names, tokens, timers or JSON. */
  @property({ reflect: true, useDefault: true }) variant: Variant = 'default';
  /** The names and avatars of the assistant and the user. */
  @property({ attribute: false }) participants: Participants | undefined;
  /**
   * A later message follows it, so its suggestions are out of date.
   * @internal
   */
  @property({ attribute: false }) superseded = false;
  /** @internal */
  @property({ attribute: false }) owner: MessageOwner | undefined;

  @state() private isEditing = false;
  @state() private isCopied = false;
  /** Why the last action failed, until the next one. */
  @state() private actionProblem: string | undefined;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #parts = new PartList(this, this.#strings);
  #copyTimer: ReturnType<typeof setTimeout> | undefined;

  /** Opens all of its thinking and tool calls, or closes them if they all are open. */
  toggleDetails(): void {
    this.#parts.toggleAll();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#copyTimer);
    this.isCopied = false;
  }

  protected override render(): unknown {
    const { message } = this;
    if (!message) return nothing;
    return html`<div class=${message.role}>
      ${this.#renderAuthor(message)} ${renderOwnView(this.renderers?.header, message)}
      ${message.role === 'user' ? this.#renderPrompt(message) : this.#renderReply(message)}
      ${renderOwnView(this.renderers?.footer, message)}
      <div class="actions" part="actions" data-chrome>
        ${this.streaming || this.isEditing ? nothing : this.#renderActions(message)}
      </div>
    </div>`;
  }

  get #isPlain(): boolean {
    return this.variant === 'assistant';
  }

  #renderAuthor({ role }: Message): unknown {
    const named = role === 'system' ? undefined : this.participants?.[role];
    if (!named && !this.#isPlain) return nothing;
    return html`<lt-author
      .participant=${named ?? (role === 'assistant' ? {} : undefined)}
      .standIn=${this.#strings.text(role)}
      ${loadAssistant()}
    ></lt-author>`;
  }

  #renderPrompt(message: Message): unknown {
    const text = proseOf(message);
    const files = message.parts
      .filter((part) => part.type === 'file')
      .map(({ type, id, native, ...file }) => file);
    const finish: Edit['finish'] = (edited, kept) => {
      this.closest<HTMLElement>('[tabindex]')?.focus({ preventScroll: true });
      const edit = edited === undefined ? undefined : editOf(message, edited, kept);
      if (edit) this.#request(edit);
      if (edit?.isDraftKept) this.renderRoot.querySelector('textarea')?.focus();
      else this.isEditing = false;
    };
    const bubble = text
      ? html`<div class="bubble" part="prompt" dir="auto">${text}</div>`
      : nothing;
    return html`
      ${
        files.length > 0 && !this.isEditing
          ? html`<div class="files">
              ${files.map((file) => renderFile(file, this.#strings, true))}
            </div>`
          : nothing
      }
      ${
        this.isEditing
          ? renderEditor({ text, files, label: 'edit', confirm: 'send', finish }, this.#strings)
          : bubble
      }
    `;
  }

  #renderReply(message: Message): unknown {
    const { renderers, streaming: isLive } = this;
    const isPlain = this.#isPlain;
    const verbose = this.verbose && !isPlain;
    const thinking = isPlain && this.thinking === 'auto' ? 'hidden' : this.thinking;
    const view = { verbose, thinking, renderers, isLive, isPlain, isHeld: this.owner?.isHeld() };
    const send = this.superseded ? undefined : this.#request;
    return html`${this.#parts.render(message.parts, { ...view, send })}
    ${isLive && isPlain ? html`<lt-typing .parts=${message.parts}></lt-typing>` : nothing}
    ${isLive ? nothing : this.#renderEnding(message)}`;
  }

  #renderEnding(message: Message): unknown {
    const { id, parts, outcome, error, finishReason } = message;
    const strings = this.#strings;
    const say = (usual: StringKey, plain: StringKey): string =>
      strings.text(this.#isPlain ? plain : usual);
    if (outcome === 'interrupted') {
      return html`<p class="interrupted" data-chrome>${say('interrupted', 'plainStopped')}</p>`;
    }
    if (outcome === 'failed' || error) {
      // Starting over would forget the tools that have run, and run them again.
      const hasActed =
        isResumable(message) || parts.some((part) => part.type === 'tool' && part.state === 'done');
      const retry = hasActed
        ? this.#renderGoOn(message, 'retry')
        : this.editable
          ? textButton(strings.text('retry'), () => this.#regenerate(id))
          : nothing;
      const text = (!this.#isPlain && error?.message) || say('runFailed', 'plainFailed');
      return renderNotice({ level: 'error', text }, strings, retry);
    }
    const last = parts.at(-1);
    if (last?.type === 'notice' && last.topic === 'iteration-limit') {
      const goOn = this.#renderGoOn(message, 'continue');
      if (this.#isPlain) return renderNotice({ text: strings.text('plainAtLimit') }, strings, goOn);
      return goOn === nothing ? goOn : html`<p class="go-on" data-chrome>${goOn}</p>`;
    }
    if (finishReason !== 'length' && finishReason !== 'refusal') return nothing;
    const text =
      finishReason === 'length'
        ? say('lengthReached', 'plainCutShort')
        : say('refused', 'plainRefused');
    return renderNotice({ level: 'warning', text }, strings);
  }

  /** Goes on from the latest reply. A runner that needs a prompt for that is sent one. */
  #renderGoOn(message: Message, label: 'retry' | 'continue'): unknown {
    if (!this.editable || this.superseded) return nothing;
    const strings = this.#strings;
    return textButton(strings.text(label), () =>
      isResumable(message)
        ? this.#dispatch({ type: 'resume' })
        : this.#request(new SendEvent(strings.text('continue'))),
    );
  }

  #builtInActions({ role, parts, outcome }: Message): MessageAction[] {
    const hasRetry = this.#isPlain && outcome === 'failed';
    const strings = this.#strings;
    const copy: MessageAction = {
      id: 'copy',
      label: strings.text('copy'),
      icon: this.isCopied ? paths.check : paths.copy,
      run: (message) => this.#copy(citedProseOf(message)),
    };
    const edit: MessageAction = {
      id: 'edit',
      label: strings.text('edit'),
      icon: paths.pencil,
      run: () => (this.isEditing = true),
    };
    const regenerate: MessageAction = {
      id: 'regenerate',
      label: strings.text('regenerate'),
      icon: paths.retry,
      run: ({ id }) => this.#regenerate(id),
    };
    return [
      parts.some((part) => part.type === 'text' && part.text) && copy,
      this.editable && role === 'user' && edit,
      this.editable && role === 'assistant' && !hasRetry && regenerate,
    ].filter((action) => action !== false);
  }

  #renderActions(message: Message): unknown {
    const { actionProblem } = this;
    const buttons = repeat(
      actionsFor(message, this.#builtInActions(message), this.actions),
      ({ id }) => id,
      (action) => renderAction(action, () => void this.#run(action, message)),
    );
    return html`
      <span class="tools">${buttons}</span>
      ${this.feedback && message.role === 'assistant' ? this.#renderFeedback(message) : nothing}
      ${this.#renderVersions(message)}
      <span role="status" class=${actionProblem ? 'refusal' : 'visually-hidden'}>
        ${actionProblem ?? (this.isCopied ? this.#strings.text('copied') : nothing)}
      </span>
      ${this.#isPlain ? nothing : this.#renderSummary(message)}
    `;
  }

  #renderFeedback({ id, feedback, outcome, parts }: Message): unknown {
    if (outcome === 'failed' && !proseOf({ parts })) return nothing;
    return html`<lt-feedback
      .messageId=${id}
      .feedback=${feedback}
      .request=${this.#request}
      ${loadLate(() => import('./feedback.define.js'))}
    ></lt-feedback>`;
  }

  #renderVersions({ id }: Message): unknown {
    const { versions = [] } = this;
    if (versions.length < 2) return nothing;
    const strings = this.#strings;
    const index = versions.indexOf(id);
    const step = (path: string, label: string, messageId: string | undefined): unknown => {
      const select = (): unknown =>
        messageId && this.#dispatch({ type: 'branch.select', messageId });
      return iconButton(path, label, select, this.editable && messageId !== undefined);
    };
    return html`<span
      class="versions mirrored"
      role="group"
      aria-label=${strings.text('version', { index: index + 1, total: versions.length })}
    >
      ${step(paths.back, strings.text('previousVersion'), versions[index - 1])}
      ${strings.number(index + 1)}/${strings.number(versions.length)}
      ${step(paths.chevron, strings.text('nextVersion'), versions[index + 1])}
    </span>`;
  }

  /** The line that a turn's tool activity leaves behind. */
  #renderSummary({ parts, createdAt, endedAt }: Message): unknown {
    const strings = this.#strings;
    const { calls, failed } = countSteps(parts);
    if (calls === 0) return nothing;
    const took = createdAt === undefined || endedAt === undefined ? 0 : endedAt - createdAt;
    const facts = [
      strings.text('toolCalls', { count: calls }),
      failed > 0 && strings.text('toolCallsFailed', { count: failed }),
      took > 0 && formatDuration(strings, took),
    ];
    return html`<span class="summary ellipsis">${facts.filter(Boolean).join(' · ')}</span>`;
  }

  async #run(action: MessageAction, message: Message): Promise<void> {
    this.actionProblem = undefined;
    try {
      // The host may have sent only the latest steps, and an action is about the whole reply.
      const earlier =
        action.id !== 'regenerate' && this.renderRoot.querySelector('lt-earlier-steps');
      await action.run(earlier ? await earlier.whole(message) : message);
    } catch (error) {
      this.actionProblem = describeError(error).message;
    }
  }

  async #copy(text: string): Promise<void> {
    try {
      await copyText(text, this);
    } catch (cause) {
      throw new Error(this.#strings.text('copyFailed'), { cause });
    }
    this.isCopied = true;
    clearTimeout(this.#copyTimer);
    this.#copyTimer = setTimeout(() => (this.isCopied = false), copiedNoteMs);
  }

  #regenerate(messageId: string): void {
    this.#dispatch({ type: 'regenerate', messageId });
  }

  #dispatch(command: Command): void {
    if (this.owner) this.owner.dispatch(command);
    else this.dispatchEvent(new CommandEvent(command));
  }

  readonly #request = (intent: IntentEvent): void => {
    if (this.owner) this.owner.request(intent);
    else this.dispatchEvent(intent);
  };
}
