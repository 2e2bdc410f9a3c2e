import { css, html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { Session, SessionState } from '#core';
import { isWorking } from '../../controllers/run-state.js';
import { SessionController } from '../../controllers/session-controller.js';
import { StopEvent } from '../../events.js';
import { icon, paths } from '../../controls/icons.js';
import { claimEscape } from '../../controls/keys.js';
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

  span {
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    line-height: 28px;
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
 * same from anywhere in its `agent-session`, unless something further in has a use for that key.
 * Until the host confirms the stop, "Stopping…" takes the button's place.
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
    watch: (state) => [canStop(state), state.stopping],
    onKey: (event) => this.stopOnEscape(event, this.#chat.scope),
  });

  /**
   * Stops the run if this key, pressed somewhere in `scope`, asks for that.
   * @internal
   */
  stopOnEscape(event: KeyboardEvent, scope: Element): void {
    if (this.#isActive && claimEscape(event, scope)) this.#stop();
  }

  get #isActive(): boolean {
    return this.active ?? canStop(this.#chat.state);
  }

  protected override render(): unknown {
    const { refusal, state } = this.#chat;
    if (!this.#isActive) {
      return state?.stopping
        ? html`<span role="status">${this.#strings.text('stopping')}</span>`
        : nothing;
    }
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

  readonly #stop = (): void => {
    void this.#chat.request(new StopEvent());
  };
}
