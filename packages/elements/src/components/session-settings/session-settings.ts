import { html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Choice, Command, Session, SessionSetting } from '#core';
import { SessionController } from '../../controllers/session-controller.js';
import { icon } from '../../controls/icons.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { renderSelect, type Picker } from './select.js';
import { sessionSettingsStyles } from './session-settings.styles.js';

const slidersPath = 'M2.5 5h6M11.5 5h2M2.5 11h2M7.5 11h6M10 3.25v3.5M6 9.25v3.5';

/**
 * Pickers for the session's model and for whatever else its host lets the user choose, such as a
 * mode. The model and the prominent settings are always in view, and the rest open from a button.
 * The composer draws one by itself when the host offers a list. Each property that is not set comes
 * from the session.
 *
 * @element session-settings
 * @fires {CommandEvent} lt-command - The user chooses: `session.update` for the model, and `setting.choose` for a setting. Cancelable.
 * @csspart picker - Each `select`.
 * @csspart more-settings - The panel of the settings that are not prominent.
 */
export class SessionSettings extends LitElement {
  static override styles = [baseStyles, controlStyles, sessionSettingsStyles];

  /** The session to change, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** The models to choose from. */
  @property({ attribute: false }) models: readonly Choice[] | undefined;
  /** The value of the model in use. */
  @property() model: string | undefined;
  /** What else can be chosen. */
  @property({ attribute: false }) settings: readonly SessionSetting[] | undefined;

  @state() private isOpen = false;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #chat: SessionController = new SessionController(this, {
    watch: ({ conversation: { info } }) => [info.models, info.model, info.settings],
    // The user has moved on, and an old refusal would stay for good.
    onSend: () => {
      this.#chat.refusal = undefined;
      this.requestUpdate();
    },
  });
  /** Choices that the host has yet to confirm, by the id of their setting. The model has no id. */
  readonly #pending = new Map<string | undefined, { value: string }>();

  protected override render(): unknown {
    const { info = {} } = this.#chat.state?.conversation ?? {};
    const { models = info.models, model = info.model, settings = info.settings ?? [] } = this;
    const label = this.#strings.text('model');
    const inView = [
      ...(models?.length ? [{ label, value: model ?? '', choices: models }] : []),
      ...settings.filter(({ prominent }) => prominent),
    ];
    const others = settings.filter(({ prominent }) => !prominent);
    return html`
      ${this.isOpen && others.length > 0 ? nothing : this.#renderRefusal()}
      <div class="row" @keydown=${this.#onKey}>
        ${inView.map((picker) => this.#renderSelect(picker))}
        ${others.length > 0 ? this.#renderPanel(others) : nothing}
      </div>
    `;
  }

  #renderPanel(settings: readonly SessionSetting[]): unknown {
    const label = this.#strings.text('moreSettings');
    const rows = settings.map(
      (setting) =>
        html`<label>
          <span class="name">
            <bdi>${setting.label}</bdi>
            ${setting.description ? html`<small dir="auto">${setting.description}</small>` : nothing}
          </span>
          ${this.#renderSelect(setting)}
        </label>`,
    );
    return html`
      <button class="icon-button" popovertarget="panel" aria-label=${label} title=${label}>
        ${icon(slidersPath)}
      </button>
      <div
        id="panel"
        part="more-settings"
        popover
        role="group"
        aria-label=${label}
        @beforetoggle=${this.#onToggle}
      >
        ${rows} ${this.isOpen ? this.#renderRefusal() : nothing}
      </div>
    `;
  }

  #renderSelect(picker: Picker): unknown {
    const pending = this.#pending.get(picker.id);
    return renderSelect(
      { ...picker, ...pending },
      {
        isPending: !!pending,
        defaultLabel: this.#strings.text('defaultChoice'),
        onChoose: (value) => void this.#choose(picker.id, value),
      },
    );
  }

  #renderRefusal(): unknown {
    const { refusal } = this.#chat;
    return refusal ? html`<p class="refusal" role="alert" dir="auto">${refusal}</p>` : nothing;
  }

  /** Once the host has answered, the picker shows the state again, so a refused choice springs back. */
  async #choose(settingId: string | undefined, value: string): Promise<void> {
    const command: Command =
      settingId === undefined
        ? { type: 'session.update', info: { model: value } }
        : { type: 'setting.choose', settingId, value };
    const pending = { value };
    this.#pending.set(settingId, pending);
    this.requestUpdate();
    await this.#chat.dispatch(command);
    if (this.#pending.get(settingId) === pending) this.#pending.delete(settingId);
    this.requestUpdate();
  }

  /** Puts the panel by its button, on the side with more room. The styles keep it in the window. */
  readonly #onToggle = ({ newState, target }: ToggleEvent): void => {
    this.isOpen = newState === 'open';
    const panel = target as HTMLElement;
    const button = (panel.previousElementSibling as HTMLElement).getBoundingClientRect();
    const below = document.documentElement.clientHeight - button.bottom;
    const isAbove = button.top > below;
    panel.style.setProperty('--_middle', `${button.left + button.width / 2}px`);
    panel.style.top = isAbove ? 'auto' : `${button.bottom}px`;
    panel.style.bottom = isAbove ? `${below + button.height}px` : 'auto';
    panel.style.maxBlockSize = `${Math.max(button.top, below) - 16}px`;
  };

  /** With the focus still on the button, Escape would otherwise stop the run. */
  readonly #onKey = (event: KeyboardEvent): void => {
    const panel = this.renderRoot.querySelector<HTMLElement>(':popover-open');
    if (event.key !== 'Escape' || !panel) return;
    event.preventDefault();
    panel.hidePopover();
  };
}
