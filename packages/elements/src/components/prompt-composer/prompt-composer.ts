import { html, LitElement, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { describeError, limits, type Prompt, type Session, type SessionInfo } from '#core';
import { isWorking } from '../../controllers/run-state.js';
import { SessionController } from '../../controllers/session-controller.js';
import { proseOf } from '../../parts/prose.js';
import { iconButton } from '../../controls/buttons.js';
import { SendEvent, type ReturnEvent } from '../../events.js';
import { icon, paths } from '../../controls/icons.js';
import { hasModifier, isComposing, isTouchOnly } from '../../controls/keys.js';
import { fitToText, isSendKey, textFieldStyles } from '../../controls/text-field.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { loadLate } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import type { Variant } from '../assistant/variant.js';
import { Attachments, type Upload } from './attachments.js';
import { commandIn, completionsFor, renderCompletions, type SlashCommand } from './completions.js';
import { DraftController } from './draft-controller.js';
import { DropController } from './drop-controller.js';
import type { MentionList, MentionSource } from './mention-list.js';
import { promptComposerStyles } from './prompt-composer.styles.js';

const arrowSteps: Partial<Record<string, 1 | -1>> = { ArrowUp: -1, ArrowDown: 1 };

/**
 * Where the user writes. It grows with its text and is never disabled: what is sent during a run
 * waits in a queue above it. Up and Down recall earlier prompts, and `/` offers commands.
 *
 * @element prompt-composer
 * @slot tools - Controls of the application's own, beside the attachment button.
 * @fires {SendEvent} lt-send - The user sends. Cancel it to handle the text yourself, or call `keepDraft()` to leave it in the field.
 * @fires {StopEvent} lt-stop - The user stops the run. Cancelable.
 * @fires {CommandEvent} lt-command - The user changes the queue, the model or a setting. Cancelable.
 * @csspart composer - The frame around the field and its buttons.
 * @csspart input - The text field.
 * @csspart send - The send button.
 * @csspart stop - The stop button.
 * @csspart completions - The list of commands or mentions.
 * @csspart attachment - Each attached file.
 * @csspart picker - Each picker of a model or a setting.
 * @csspart more-settings - The panel of the settings that are not always in view.
 * @csspart meter - How full the context is.
 * @csspart queue - The prompts that wait.
 * @csspart unsent - A prompt that the host refused.
 */
export class PromptComposer extends LitElement {
  static override styles = [baseStyles, controlStyles, textFieldStyles, promptComposerStyles];

  /** The session to send to, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** The text in the field. */
  @property() value = '';
  /** Shown while the field is empty. */
  @property() placeholder: string | undefined;
  /** The application's slash commands. The agent's own are offered with them. */
  @property({ attribute: false }) commands: readonly SlashCommand[] = [];
  /** Whether a run is going. Unless it is set, the session says. */
  @property({ type: Boolean }) running: boolean | undefined;
  /** The prompts that wait, in place of the session's. */
  @property({ attribute: false }) queue: readonly Prompt[] | undefined;
  /** Whether files can be attached. Unless it is set, the session says. */
  @property({ type: Boolean }) attachments: boolean | undefined;
  /** The types of file to take, as for a file input. By default, any. */
  @property() accept = '';
  /** Stores each attached file, so that the prompt carries its address and not its content. */
  @property({ attribute: false }) upload: Upload | undefined;
  /** What to offer after a character such as `@`. Those chosen are sent as `metadata.mentions`. */
  @property({ attribute: false }) mentions: readonly MentionSource[] | undefined;
  /** `assistant` is for customers: it has no pickers or meter, and none of the agent's commands. */
  @property({ reflect: true, useDefault: true }) variant: Variant = 'default';

  /** The completion that Enter takes, or undefined once the list has been dismissed. */
  @state() private completionIndex: number | undefined = 0;
  /** Why the last command failed, until the user types again. */
  @state() private commandProblem: string | undefined;

  /** The user has pressed Send, and the prompt goes to this session once its files are ready. */
  @state() private waiting: { session: Session | undefined } | undefined;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #chat: SessionController = new SessionController(this, {
    // With no session around it, the button hears only the keys that are pressed on itself.
    onKey: (event) =>
      this.renderRoot.querySelector('stop-button')?.stopOnEscape(event, this.#chat.scope),
    watch: (state) => [isWorking(state), state.capabilities, state.conversation.info],
  });
  readonly #drafts = new DraftController(
    this,
    this.#chat,
    () => new Attachments(this, this.#strings),
  );
  readonly #drop = new DropController(this, {
    zone: () => (this.#takesFiles ? this.#chat.scope : undefined),
    onDrop: (files) => this.#attach(files),
  });

  /** Puts the caret in the field. */
  override focus(options?: FocusOptions): void {
    if (this.hasUpdated) this.#field.focus(options);
    else void this.updateComplete.then(() => this.#field.focus(options));
  }

  /** Puts text in place of the selection, and the caret after it. */
  insertText(text: string): void {
    if (!this.isConnected || !this.hasUpdated) {
      this.value += text;
      return;
    }
    // The field must show a `value` that has only just been set.
    this.performUpdate();
    const field = this.#field;
    field.setRangeText(text, field.selectionStart, field.selectionEnd, 'end');
    field.focus();
    field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true }));
  }

  get #field(): HTMLTextAreaElement {
    return this.renderRoot.querySelector('textarea') as HTMLTextAreaElement;
  }

  get #files(): Attachments {
    return this.#drafts.current.files;
  }

  get #takesFiles(): boolean {
    const { state } = this.#chat;
    return this.attachments ?? !!(state ? state.capabilities.attachments : this.upload);
  }

  /** What the agent offers the user to choose, none of which is for a customer. */
  get #offers(): SessionInfo {
    return (this.variant !== 'assistant' && this.#chat.state?.conversation.info) || {};
  }

  get #isTooLong(): boolean {
    return this.value.length > limits.promptLength;
  }

  get #canSend(): boolean {
    const { isEmpty, hasFailed } = this.#files;
    return (/\S/.test(this.value) || !isEmpty) && !this.#isTooLong && !hasFailed;
  }

  get #completions(): SlashCommand[] {
    if (this.completionIndex === undefined) return [];
    const agents = this.#offers.commands ?? [];
    return completionsFor(this.value, [...this.commands, ...agents]);
  }

  protected override render(): unknown {
    const strings = this.#strings;
    const { session, completionIndex = 0 } = this;
    const completions = this.#completions;
    const isOffering = completions.length > 0;
    const isRunning = this.running ?? isWorking(this.#chat.state);
    const tooLong =
      this.#isTooLong && strings.text('promptTooLong', { count: limits.promptLength });
    return html`
      <prompt-queue
        exportparts="queue,unsent,action,button"
        .session=${session}
        .queue=${this.queue}
        @lt-return=${this.#onReturn}
      ></prompt-queue>
      <div class="field" part="composer">
        ${renderCompletions(completions, completionIndex, strings, this.#complete)}
        ${this.#files.render(this.#afterFileUse)}
        <textarea
          part="input"
          rows="1"
          dir=${this.value ? 'auto' : nothing}
          aria-label=${strings.text('message')}
          aria-autocomplete="list"
          aria-controls=${isOffering ? 'commands' : nothing}
          aria-activedescendant=${isOffering ? `command-${completionIndex}` : nothing}
          placeholder=${this.placeholder ?? strings.text(isRunning && this.variant !== 'assistant' ? 'placeholderQueue' : 'placeholder')}
          .value=${live(this.value)}
          @input=${this.#onInput}
          @keydown=${this.#onKey}
          @paste=${this.#onPaste}
          @blur=${() => (this.completionIndex = undefined)}
        ></textarea>
        ${this.mentions?.length ? this.#renderMentions() : nothing}
        <div role="alert">
          ${[...this.#files.problems, tooLong, this.commandProblem].map((text) => (text ? html`<p class="refusal">${text}</p>` : nothing))}
        </div>
        <div class="bar">
          ${this.#takesFiles ? this.#renderPicker() : nothing}
          <slot name="tools"></slot>
          <span class="waiting ellipsis" role="status">
            ${this.waiting && this.upload ? strings.text('sendsAfterUpload') : nothing}
          </span>
          ${this.#renderOffers()}
          <stop-button
            exportparts="stop"
            .session=${session}
            .active=${this.running}
            @lt-stop=${() => isTouchOnly() || this.focus()}
          ></stop-button>
          <button
            class="button primary send"
            part="send"
            aria-label=${strings.text('send')}
            aria-disabled=${!this.#canSend}
            @click=${this.#send}
          >
            ${icon(paths.arrowUp)}
          </button>
        </div>
        ${this.#drop.isDragging ? html`<div class="drop">${this.#files.describe(this.upload ? 'dropUploads' : 'dropFiles')}</div>` : nothing}
      </div>
    `;
  }

  protected override willUpdate(): void {
    const { waiting } = this;
    if (!waiting) return;
    const isElsewhere = waiting.session && waiting.session !== this.#chat.session;
    if (this.#files.isBusy && !this.#files.hasFailed && !isElsewhere) return;
    this.waiting = undefined;
    // After this update, which a listener that changes the composer would otherwise break into.
    if (!isElsewhere && this.#files.problems.length === 0) queueMicrotask(() => this.#submit());
  }

  protected override firstUpdated(): void {
    if (this.autofocus) this.focus({ preventScroll: true });
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has('value')) fitToText(this.#field);
    this.renderRoot.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }

  #renderMentions(): unknown {
    return html`<lt-mentions
      .sources=${this.mentions}
      .chosen=${this.#drafts.current.mentions}
      .insert=${(text: string) => this.insertText(text)}
      ${loadLate(() => import('./mention-list.define.js'))}
    ></lt-mentions>`;
  }

  /** The pickers and the meter. Their code is fetched only once a host has something to show. */
  #renderOffers(): unknown {
    const { session } = this;
    const { models, settings, context } = this.#offers;
    const hasChoices = !!(models?.length || settings?.length);
    const hasMeter = !!context?.size;
    return [
      hasChoices
        ? html`<session-settings
            exportparts="picker,more-settings"
            .session=${session}
            ${loadLate(() => import('../session-settings/define.js'))}
          ></session-settings>`
        : nothing,
      hasMeter
        ? html`<context-meter
            exportparts="meter"
            .session=${session}
            ${loadLate(() => import('../context-meter/define.js'))}
          ></context-meter>`
        : nothing,
    ];
  }

  #renderPicker(): unknown {
    const pick = (): void => this.renderRoot.querySelector('input')?.click();
    const onPicked = ({ target }: Event): void => {
      const picker = target as HTMLInputElement;
      this.#attach(picker.files ?? []);
      // Otherwise picking the same file again would be no change.
      picker.value = '';
    };
    return html`${iconButton(paths.clip, this.#files.describe(this.upload ? 'attachUploads' : 'attach'), pick)}
      <input type="file" hidden multiple accept=${this.accept} @change=${onPicked} />`;
  }

  #attach(files: Iterable<File>): void {
    this.#files.add(files, this.accept, this.#chat.state?.capabilities.fileTypes);
    this.focus();
  }

  readonly #afterFileUse = (): void => {
    this.waiting = undefined;
    this.focus();
  };

  readonly #onInput = (): void => {
    // What is being rewritten must not go out half done.
    this.waiting = undefined;
    this.value = this.#field.value;
    this.completionIndex = 0;
    this.commandProblem = undefined;
  };

  readonly #onPaste = (event: ClipboardEvent): void => {
    const { files, types = [] } = event.clipboardData ?? {};
    // Office programs put a picture of the text beside the text itself.
    const isText = types.includes('text/plain') && types.includes('text/html');
    if (!this.#takesFiles || !files?.length || isText) return;
    event.preventDefault();
    this.#attach(files);
  };

  readonly #onReturn = ({ text }: ReturnEvent): void => {
    this.value = [this.value, text].filter(Boolean).join('\n');
    this.focus();
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    if (isComposing(event) || event.defaultPrevented) return;
    const step = arrowSteps[event.key];
    if (!hasModifier(event) && (this.#useCompletions(event.key) || (step && this.#recall(step)))) {
      event.preventDefault();
    } else if (isSendKey(event)) {
      event.preventDefault();
      this.#send();
    }
  };

  /** Returns whether the key was meant for the list of commands. */
  #useCompletions(key: string): boolean {
    const completions = this.#completions;
    const index = this.completionIndex ?? 0;
    const active = completions[index];
    const step = arrowSteps[key];
    if (!active) return false;
    // A command that is typed out in full needs no second Enter.
    const isPick = key === 'Tab' || (key === 'Enter' && this.value !== `/${active.name}`);
    if (step) this.completionIndex = (index + step + completions.length) % completions.length;
    else if (key === 'Escape') this.completionIndex = undefined;
    else if (isPick) this.#complete(active);
    else return false;
    return true;
  }

  readonly #complete = ({ name }: SlashCommand): void => {
    this.value = `/${name} `;
  };

  /** Returns whether it recalled something. Within a draft, the arrows move the caret as ever. */
  #recall(step: 1 | -1): boolean {
    const { value, selectionStart, selectionEnd } = this.#field;
    const isAtEnd = selectionStart === value.length;
    const isAtEdge = step < 0 ? selectionEnd === 0 : isAtEnd;
    if (!isAtEdge && !(isAtEnd && this.#drafts.current.history.isAt(value))) return false;
    const { messages = [] } = this.#chat.state?.conversation ?? {};
    const prompts = (): string[] => messages.filter(({ role }) => role === 'user').map(proseOf);
    const text = this.#drafts.current.history.step(step, value, prompts);
    if (text === undefined) return false;
    this.value = text;
    this.completionIndex = undefined;
    return true;
  }

  readonly #send = (): void => {
    this.focus();
    if (!this.#canSend) return;
    this.#files.dismissRefusals();
    if (this.#files.isBusy) this.waiting = { session: this.#chat.session };
    else this.#submit();
  };

  #submit(): void {
    if (!this.#canSend) return;
    const draft = this.value;
    // Indentation on the first line may matter, as in pasted code.
    const text = draft.replace(/^\s*\n|^ (?=\S)/, '').trimEnd();
    this.#drafts.current.history.add(text);
    this.value = '';
    this.commandProblem = undefined;
    this.requestUpdate();
    const [command, args] = commandIn(text, this.commands);
    if (command?.onRun) return void this.#run(command, args, text);
    const list = this.renderRoot.querySelector<MentionList>('lt-mentions:defined');
    const mentions = list?.mentionsIn(text) ?? [];
    const metadata = mentions.length > 0 ? { mentions } : undefined;
    const prompt = new SendEvent(text, this.#files.ready, undefined, metadata);
    void this.#chat.request(prompt);
    if (prompt.isDraftKept) {
      this.value ||= draft;
    } else {
      this.#files.clear();
      list?.forget();
    }
  }

  async #run(command: SlashCommand, args: string, line: string): Promise<void> {
    try {
      await command.onRun?.(args, { session: this.#chat.session });
    } catch (error) {
      this.commandProblem = describeError(error).message;
      this.value ||= line;
    }
  }
}
