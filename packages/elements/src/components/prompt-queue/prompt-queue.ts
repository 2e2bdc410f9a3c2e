import { html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Prompt, Session, UnsentPrompt } from '#core';
import { SessionController } from '../../controllers/session-controller.js';
import { iconButton, textButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { renderEditor, textFieldStyles } from '../../controls/text-field.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { ReturnEvent } from '../../events.js';
import { promptQueueStyles } from './prompt-queue.styles.js';

const summaryOf = ({ text, files = [] }: Prompt): string =>
  [text.slice(0, 500), ...files.map(({ name }) => name)].filter(Boolean).join(' · ');

/**
 * The prompts that wait for their turn, and those that the host refused. `prompt-composer` has one
 * above its field, and a composer of the application's own can have one too.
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

  @state() private editedId: string | undefined;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #chat = new SessionController(this, {
    watch: ({ conversation: { queue, queuePaused, run }, unsent, capabilities }) => [
      queue,
      queuePaused,
      run,
      unsent,
      capabilities,
    ],
  });

  get #queue(): readonly Prompt[] {
    return this.queue ?? this.#chat.state?.conversation.queue ?? [];
  }

  protected override willUpdate(): void {
    if (this.editedId === undefined || this.#queue.some(({ id }) => id === this.editedId)) return;
    // The prompt went out while it was being edited. The edit goes to the composer, not to waste.
    const field = this.renderRoot.querySelector('textarea');
    this.editedId = undefined;
    this.dispatchEvent(new ReturnEvent(field?.dataset.changed ? field.value : ''));
  }

  protected override render(): unknown {
    const { state, refusal } = this.#chat;
    const { unsent = [], conversation } = state ?? {};
    const isWaiting = !!conversation?.run || this.#queue.length > 0;
    const onTheirWay = isWaiting ? unsent.filter(({ error }) => error === undefined) : [];
    return html`
      ${unsent.filter(({ error }) => error !== undefined).map((u) => this.#renderRefused(u))}
      ${this.#renderQueue(onTheirWay.map(({ prompt }) => prompt))}
      ${refusal && isWaiting ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}
    `;
  }

  #renderQueue(onTheirWay: readonly Prompt[]): unknown {
    const strings = this.#strings;
    const { state } = this.#chat;
    const prompts = [...this.#queue, ...onTheirWay];
    if (prompts.length === 0) return nothing;
    const isEditable = !state || !!state.capabilities.queue;
    const resume = (): void => this.#act(() => this.#chat.dispatch({ type: 'queue.resume' }));
    const items = repeat(
      prompts,
      ({ id }) => id,
      (prompt) => this.#renderQueued(prompt, isEditable && !onTheirWay.includes(prompt)),
    );
    return html`<div class="queue" part="queue">
      <div class="heading">
        <span id="count" role="status">${strings.text('queued', { count: prompts.length })}</span>
        ${
          state?.conversation.queuePaused
            ? html`<span class="paused">${strings.text('queuePaused')}</span>
                ${textButton(strings.text('resume'), resume)}`
            : nothing
        }
      </div>
      <ol aria-labelledby="count" @input=${markChanged}>
        ${items}
      </ol>
    </div>`;
  }

  #renderQueued(prompt: Prompt, isEditable: boolean): unknown {
    const strings = this.#strings;
    const promptId = prompt.id;
    if (promptId === this.editedId) {
      const finish = (text: string | undefined): void => {
        this.editedId = undefined;
        this.#act(() => text && this.#chat.dispatch({ type: 'queue.edit', promptId, text }));
      };
      const edit = { text: prompt.text, label: 'editQueued', confirm: 'save', finish } as const;
      return html`<li>${renderEditor(edit, strings)}</li>`;
    }
    const remove = (): void =>
      this.#act(() => this.#chat.dispatch({ type: 'queue.remove', promptId }));
    return html`<li>
      <bdi class="ellipsis">${summaryOf(prompt)}</bdi>
      ${this.#renderSteering(prompt, isEditable)}
      ${
        isEditable
          ? [
              iconButton(
                paths.pencil,
                strings.text('editQueued'),
                () => (this.editedId = promptId),
              ),
              iconButton(paths.cross, strings.text('removeQueued'), remove),
            ]
          : nothing
      }
    </li>`;
  }

  #renderSteering({ id: promptId, steer, replaces }: Prompt, isEditable: boolean): unknown {
    const { capabilities, conversation } = this.#chat.state ?? {};
    if (!capabilities?.steer || !conversation?.run || replaces !== undefined) return nothing;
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

  /** Each control here goes away once it is used, so the focus returns to the composer. */
  #act(action: () => unknown): void {
    this.dispatchEvent(new ReturnEvent(''));
    void action();
  }
}

function markChanged({ target }: Event): void {
  (target as HTMLElement).dataset.changed = 'true';
}
