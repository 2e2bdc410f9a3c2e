import { css, html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { Session, SessionState } from '#core';
import { isWorking } from '../../controllers/run-state.js';
import { SessionController } from '../../controllers/session-controller.js';
import { StopEvent } from '../../events.js';
import { icon, paths } from '../../controls/icons.js';
import { hasModifier } from '../../controls/keys.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { token } from '../../theme/tokens.js';

const canStop = (state: SessionState | undefined): boolean =>
  isWorking(state) && !!state?.capabilities.stop;

const stopButtonStyles = css`
  :host {
    display: inline-flex;
    align-items: center;
    gap: 8px;
  }

  .button {
    gap: 4px;
    padding-inline-start: 6px;
  }

  .icon {
    fill: currentColor;
  }

  kbd {
    display: var(--_key-hint, block);
    margin-inline-start: 2px;
    color: ${token.textFaint};
    font: inherit;
    font-size: 0.85em;
    font-weight: 400;
  }

  @media (hover: none) {
    kbd {
      display: none;
    }
  }
`;

/**
 * Stops the run. It is there from the moment a prompt is sent until the run ends. Escape does the
 * same from anywhere in its `agent-session`.
 *
 * @element stop-button
 * @fires {StopEvent} lt-stop - The user stops the run. Cancelable.
 * @csspart stop - The button.
 */
export class StopButton extends LitElement {
  static override styles = [baseStyles, controlStyles, stopButtonStyles];

  /** The session to stop, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** Whether there is a run to stop. Unless it is set, the session says. */
  @property({ type: Boolean }) active: boolean | undefined;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #chat: SessionController = new SessionController(this, {
    watch: (state) => [canStop(state)],
    onKey: (event) => this.stopOnEscape(event, this.#chat.scope),
  });

  /**
   * Stops the run if this key, pressed somewhere in `scope`, asks for that.
   * @internal
   */
  stopOnEscape(event: KeyboardEvent, scope: Element): void {
    // Held down, the key would go on to stop each queued message in turn.
    if (event.key !== 'Escape' || event.repeat || hasModifier(event) || !this.#isActive) return;
    if (this.#closesSomething(event, scope)) return;
    event.preventDefault();
    this.#stop();
  }

  get #isActive(): boolean {
    return this.active ?? canStop(this.#chat.state);
  }

  protected override render(): unknown {
    if (!this.#isActive) return nothing;
    const { refusal } = this.#chat;
    return html`
      ${refusal ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}
      <button class="button" part="stop" aria-keyshortcuts="Escape" @click=${this.#stop}>
        ${icon(paths.square)}${this.#strings.text('stop')}<kbd aria-hidden="true">Esc</kbd>
      </button>
    `;
  }

  protected override willUpdate(): void {
    const { state } = this.#chat;
    // A refusal is about the run that it failed to stop.
    if (state && !state.conversation.run) this.#chat.refusal = undefined;
  }

  /** A dialog or a menu that the application has opened inside the chat gets the key first. */
  #closesSomething(event: Event, scope: Element): boolean {
    const path = event.composedPath();
    return path
      .slice(0, path.indexOf(scope))
      .some((target) => target instanceof Element && target.matches('dialog, [popover]'));
  }

  readonly #stop = (): void => {
    void this.#chat.request(new StopEvent());
  };
}
