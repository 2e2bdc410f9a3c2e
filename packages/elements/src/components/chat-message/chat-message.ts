import { html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Command, Message } from '#core';
import { renderFile, renderNotice } from '../../parts/asides.js';
import { PartList } from '../../parts/part-list.js';
import { partStyles } from '../../parts/parts.styles.js';
import { proseOf } from '../../parts/prose.js';
import type { Renderers } from '../../parts/renderers.js';
import { iconButton, textButton } from '../../controls/buttons.js';
import { disclosureStyles } from '../../controls/disclosure.styles.js';
import { CommandEvent, SendEvent } from '../../events.js';
import { paths } from '../../controls/icons.js';
import { renderEditor, textFieldStyles } from '../../controls/text-field.js';
import { formatDuration } from '../../i18n/formats.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import type { ThinkingMode } from '../thinking-strip/thinking-strip.js';
import { callsIn } from '../tool-row/describe.js';
import { chatMessageStyles } from './chat-message.styles.js';

/** What a transcript does for the messages in it. */
export interface MessageOwner {
  send(prompt: SendEvent): void;
  dispatch(command: Command): void;
  /** The reader has scrolled away from the tail. */
  isHeld(): boolean;
}

const copiedNoteMs = 2000;

/**
 * One prompt or reply: its parts in order, how it ended, and its actions.
 *
 * @element chat-message
 * @fires {SendEvent} lt-send - An edit or a suggestion is sent.
 * @fires {CommandEvent} lt-command - Another reply, or another version, is wanted.
 * @csspart prompt - The bubble of a user's message.
 * @csspart text - Each `stream-message`.
 * @csspart thinking - Each `thinking-strip`. Its own parts are exported too.
 * @csspart tool - Each `tool-row`. Its own parts are exported too.
 * @csspart tool-group - The line that reads and searches fold into.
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
  /** When thinking is open: `auto`, `open`, `collapsed` or `hidden`. */
  @property() thinking: ThinkingMode = 'auto';
  /** The application's own views of tool calls and data, by name. */
  @property({ attribute: false }) renderers: Renderers | undefined;
  /** @internal */
  @property({ attribute: false }) owner: MessageOwner | undefined;

  @state() private isEditing = false;
  @state() private copyNote: 'copied' | 'copyFailed' | undefined;

  readonly #strings = new StringsController(this);
  readonly #parts = new PartList(this, this.#strings);
  #copyTimer: ReturnType<typeof setTimeout> | undefined;

  /** Opens all of its thinking and tool calls, or closes them if they all are open. */
  toggleDetails(): void {
    this.#parts.toggleAll();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#copyTimer);
    this.copyNote = undefined;
  }

  protected override render(): unknown {
    const { message } = this;
    if (!message) return nothing;
    return html`<div class=${message.role}>
      ${message.role === 'user' ? this.#renderPrompt(message) : this.#renderReply(message)}
      <div class="actions" part="actions" data-chrome>
        ${this.streaming || this.isEditing ? nothing : this.#renderActions(message)}
      </div>
    </div>`;
  }

  #renderPrompt(message: Message): unknown {
    const text = proseOf(message);
    const files = message.parts.filter((part) => part.type === 'file');
    const finish = (edited: string | undefined): void => {
      this.isEditing = false;
      this.closest<HTMLElement>('[tabindex]')?.focus({ preventScroll: true });
      const attachments = files.map(({ type, id, native, ...file }) => file);
      if (edited !== undefined) this.#send(new SendEvent(edited, attachments, message.id));
    };
    const bubble = text
      ? html`<div class="bubble" part="prompt" dir="auto">${text}</div>`
      : nothing;
    return html`
      ${
        files.length > 0
          ? html`<div class="files">${files.map((file) => renderFile(file, this.#strings))}</div>`
          : nothing
      }
      ${
        this.isEditing
          ? renderEditor({ text, label: 'edit', confirm: 'send', finish }, this.#strings)
          : bubble
      }
    `;
  }

  #renderReply(message: Message): unknown {
    const { verbose, thinking, renderers, streaming: isLive } = this;
    const view = { verbose, thinking, renderers, isLive, isHeld: this.owner?.isHeld() };
    return html`${this.#parts.render(message.parts, { ...view, send: this.#send })}
    ${isLive ? nothing : this.#renderEnding(message)}`;
  }

  #renderEnding({ id, outcome, error, finishReason }: Message): unknown {
    const strings = this.#strings;
    if (outcome === 'interrupted') {
      return html`<p class="interrupted" data-chrome>${strings.text('interrupted')}</p>`;
    }
    if (outcome === 'failed' || error) {
      const retry = this.editable
        ? textButton(strings.text('retry'), () => this.#regenerate(id))
        : nothing;
      const text = error?.message || strings.text('runFailed');
      return renderNotice({ level: 'error', text }, strings, retry);
    }
    if (finishReason !== 'length' && finishReason !== 'refusal') return nothing;
    const text = strings.text(finishReason === 'length' ? 'lengthReached' : 'refused');
    return renderNotice({ level: 'warning', text }, strings);
  }

  #renderActions(message: Message): unknown {
    const strings = this.#strings;
    const { copyNote, editable } = this;
    const hasProse = message.parts.some((part) => part.type === 'text' && part.text);
    const copy = (): void => void this.#copy(proseOf(message));
    return html`
      <span class="tools">
        ${
          hasProse
            ? iconButton(
                copyNote === 'copied' ? paths.check : paths.copy,
                strings.text('copy'),
                copy,
              )
            : nothing
        }
        ${
          editable && message.role === 'user'
            ? iconButton(paths.pencil, strings.text('edit'), () => (this.isEditing = true))
            : nothing
        }
        ${
          editable && message.role === 'assistant'
            ? iconButton(paths.retry, strings.text('regenerate'), () =>
                this.#regenerate(message.id),
              )
            : nothing
        }
      </span>
      ${this.#renderVersions(message)}
      <span role="status" class=${copyNote === 'copyFailed' ? 'refusal' : 'visually-hidden'}>
        ${copyNote && strings.text(copyNote)}
      </span>
      ${this.#renderSummary(message)}
    `;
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
    const calls = callsIn(parts);
    if (calls.length === 0) return nothing;
    const failed = calls.filter(({ state }) => state === 'failed').length;
    const took = createdAt === undefined || endedAt === undefined ? 0 : endedAt - createdAt;
    const facts = [
      strings.text('toolCalls', { count: calls.length }),
      failed > 0 && strings.text('toolCallsFailed', { count: failed }),
      took > 0 && formatDuration(strings, took),
    ];
    return html`<span class="summary ellipsis">${facts.filter(Boolean).join(' · ')}</span>`;
  }

  async #copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.copyNote = 'copied';
    } catch {
      this.copyNote = 'copyFailed';
    }
    clearTimeout(this.#copyTimer);
    this.#copyTimer = setTimeout(() => (this.copyNote = undefined), copiedNoteMs);
  }

  #regenerate(messageId: string): void {
    this.#dispatch({ type: 'regenerate', messageId });
  }

  #dispatch(command: Command): void {
    if (this.owner) this.owner.dispatch(command);
    else this.dispatchEvent(new CommandEvent(command));
  }

  readonly #send = (prompt: SendEvent): void => {
    if (this.owner) this.owner.send(prompt);
    else this.dispatchEvent(prompt);
  };
}
