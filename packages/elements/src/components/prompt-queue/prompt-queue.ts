import { html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Prompt, Session, UnsentPrompt } from '#core';
import { SessionController } from '../../controllers/session-controller.js';
import { iconButton, textButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { renderEditor, textFieldStyles, type Edit } from '../../controls/text-field.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController, type StringKey } from '../../i18n/strings-controller.js';
import { loadLate } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { CommandEvent, ReturnEvent } from '../../events.js';
import { promptQueueStyles } from './prompt-queue.styles.js';

const summaryOf = ({ text, files = [] }: Prompt): string =>
  [text.slice(0, 500), ...files.map(({ name }) => name)].filter(Boolean).join(' · ');

/**
 * The prompts that wait for their turn or for the connection, and those that the host refused. One
 * that is being edited is held back. `prompt-composer` has a queue above its field, and a composer
 * of the application's own can have one too.
 *
 * @element prompt-queue
 * @fires {CommandEvent} lt-command - The user changes the queue. Cancelable.
 * @fires {ReturnEvent} lt-return - The focus, and any unsaved edit, should go to the composer. Does not bubble.
 * @csspart queue - The prompts that wait.
 * @csspart unsent - A prompt that the host refused.
 */
export class PromptQueue extends LitElement {
  static override styles = [baseStyles, controlStyles, textFieldStyles, promptQueueStyles];

  /** The session whose queue it is, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** The prompts that wait, in place of the session's. */
  @property({ attribute: false }) queue: readonly Prompt[] | undefined;

  /** The open editor. It lasts while another session is shown, with what was typed in it. */
  @state() private editor: { promptId: string; sessionId?: string; typed?: string } | undefined;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #chat = new SessionController(this, {
    watch: ({
      conversation: { queue, queuePaused, run },
      unsent,
      capabilities,
      connection,
      upload,
    }) => [upload, connection, queue, queuePaused, run, unsent, capabilities],
  });

  get #queue(): readonly Prompt[] {
    return this.queue ?? this.#chat.state?.conversation.queue ?? [];
  }

  get #isEditing(): boolean {
    return this.#queue.some(({ id }) => id === this.editor?.promptId);
  }

  protected override willUpdate(): void {
    const { editor } = this;
    const { session, state } = this.#chat;
    const isElsewhere = editor?.sessionId !== session?.id || state?.connection === 'connecting';
    if (!editor || isElsewhere || this.#isEditing) return;
    // Another tab has removed or sent the prompt. The edit goes to the composer, not to waste.
    this.editor = undefined;
    this.dispatchEvent(new ReturnEvent(editor.typed ?? ''));
  }

  protected override render(): unknown {
    const { state, refusal } = this.#chat;
    const { unsent = [], conversation, connection } = state ?? {};
    const isWaiting = !!conversation?.run || this.#queue.length > 0 || connection === 'offline';
    const onTheirWay = isWaiting ? unsent.filter(({ error }) => error === undefined) : [];
    return html`
      ${unsent.filter(({ error }) => error !== undefined).map((u) => this.#renderRefused(u))}
      ${this.#renderQueue(onTheirWay.map(({ prompt }) => prompt))} ${this.#renderUpload()}
      ${refusal && isWaiting ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}
    `;
  }

  /** How far a large prompt has come. */
  #renderUpload(): unknown {
    const { upload, unsent, connection } = this.#chat.state ?? {};
    const prompt = unsent?.find(({ prompt }) => prompt.id === upload?.promptId)?.prompt;
    if (!prompt || connection !== 'online') return nothing;
    // Once all has left the browser, nobody can tell how much is still on its way.
    const share = upload?.share === 1 ? undefined : upload?.share;
    const name = summaryOf(prompt.files?.length ? { ...prompt, text: '' } : prompt);
    return html`<ul class="attachments sending">
      <li>
        ${icon(paths.file)}<bdi class="ellipsis">${name}</bdi>
        <lt-upload
          .name=${name}
          .progress=${share}
          ${loadLate(() => import('../prompt-composer/upload-status.define.js'))}
        ></lt-upload>
      </li>
    </ul>`;
  }

  #renderQueue(onTheirWay: readonly Prompt[]): unknown {
    const strings = this.#strings;
    const { state } = this.#chat;
    const prompts = [...this.#queue, ...onTheirWay];
    if (prompts.length === 0) return nothing;
    const isEditable = !state || !!state.capabilities.queue;
    const items = repeat(
      prompts,
      ({ id }) => id,
      (prompt) => this.#renderQueued(prompt, isEditable && !onTheirWay.includes(prompt)),
    );
    return html`<div class="queue" part="queue">
      <div class="heading">
        <span id="count" role="status">${strings.text('queued', { count: prompts.length })}</span>
        ${this.#renderDelay(onTheirWay.length > 0)}
      </div>
      <ol aria-labelledby="count">
        ${items}
      </ol>
    </div>`;
  }

  /** Why the queue is not moving, where that is more than a run. */
  #renderDelay(hasUnsent: boolean): unknown {
    const strings = this.#strings;
    const { connection, conversation } = this.#chat.state ?? {};
    const say = (key: StringKey): unknown => html`<span class="paused">${strings.text(key)}</span>`;
    if (hasUnsent && connection === 'offline') return say('sendsWhenOnline');
    const isPaused = conversation?.queuePaused;
    if (!isPaused && !this.#queue.some(({ held }) => held)) return nothing;
    const resume = (): void => this.#act(() => this.#chat.dispatch({ type: 'queue.resume' }));
    return [
      say(isPaused ? 'queuePaused' : 'queueHeld'),
      this.#isEditing ? nothing : textButton(strings.text('resume'), resume),
    ];
  }

  #renderQueued(prompt: Prompt, isEditable: boolean): unknown {
    const strings = this.#strings;
    const { id: promptId, files } = prompt;
    const { editor } = this;
    if (promptId === editor?.promptId) {
      const finish: Edit['finish'] = (text, kept) =>
        this.#act(() =>
          this.#finishEditing(
            promptId,
            text,
            files?.map((file) => !!kept?.includes(file)),
          ),
        );
      const remember = ({ target }: Event): string =>
        (editor.typed = (target as HTMLTextAreaElement).value);
      const text = editor.typed ?? prompt.text;
      return html`<li @input=${remember}>
        ${renderEditor({ text, files, label: 'editQueued', confirm: 'save', finish }, strings)}
      </li>`;
    }
    const edit = (): void => {
      this.editor = { promptId, sessionId: this.#chat.session?.id };
      this.#hold(promptId, true);
    };
    // A host that cannot be reached cannot be told to hold the prompt.
    const canHold = !this.#isEditing && this.#chat.state?.connection !== 'offline';
    const remove = (): void =>
      this.#act(() => this.#chat.dispatch({ type: 'queue.remove', promptId }));
    return html`<li>
      <bdi class="ellipsis">${summaryOf(prompt)}</bdi>
      ${this.#renderSteering(prompt, isEditable)}
      ${
        isEditable
          ? [
              iconButton(paths.pencil, strings.text('editQueued'), edit, canHold),
              iconButton(paths.cross, strings.text('removeQueued'), remove),
            ]
          : nothing
      }
    </li>`;
  }

  #renderSteering({ id: promptId, steer, held, replaces }: Prompt, isEditable: boolean): unknown {
    const { capabilities, conversation } = this.#chat.state ?? {};
    if (!capabilities?.steer || !conversation?.run || held || replaces !== undefined)
      return nothing;
    if (steer)
      return html`<span class="steers" role="status"
        >${this.#strings.text('sendsAtNextStep')}</span
      >`;
    const sendNow = (): void =>
      this.#act(() => this.#chat.dispatch({ type: 'queue.steer', promptId }));
    return isEditable ? textButton(this.#strings.text('sendNow'), sendNow) : nothing;
  }

  #renderRefused({ prompt, error = '' }: UnsentPrompt): unknown {
    const strings = this.#strings;
    const { session } = this.#chat;
    const retry = (): void => this.#act(() => session?.send(prompt));
    const discard = (): void => this.#act(() => session?.discard(prompt.id));
    return html`<div class="refused" part="unsent">
      ${icon(paths.alert)}
      <div>
        <bdi class="ellipsis">${summaryOf(prompt)}</bdi>
        <p class="refusal" role="alert">${strings.text('notSent', { reason: error })}</p>
      </div>
      <span
        >${textButton(strings.text('retry'), retry)}
        ${textButton(strings.text('discard'), discard)}</span
      >
    </div>`;
  }

  async #finishEditing(promptId: string, text?: string, keep?: readonly boolean[]): Promise<void> {
    this.editor = undefined;
    if (text === undefined) return this.#hold(promptId, false);
    const edit = new CommandEvent({ type: 'queue.edit', promptId, text, ...(keep && { keep }) });
    await this.#chat.request(edit);
    if (edit.defaultPrevented) this.#hold(promptId, false);
    // The old wording stays held, and the new one is not lost.
    else if (this.#chat.refusal) this.dispatchEvent(new ReturnEvent(text));
  }

  /** If the host cannot hold it, the editor closes when the prompt goes out. */
  #hold(promptId: string, held: boolean): void {
    this.#chat.session?.dispatch({ type: 'queue.hold', promptId, held }).catch(() => undefined);
  }

  /** Each control here goes away once it is used, so the focus returns to the composer. */
  #act(action: () => unknown): void {
    this.dispatchEvent(new ReturnEvent(''));
    void action();
  }
}
