import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { icon } from '../../controls/icons.js';
import { DisclosureEvent } from '../../events.js';
import { historyStrings } from '../../i18n/history.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { loadLate } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';
import { listPaths } from '../session-list/icons.js';
import { agentDockStyles } from './agent-dock.styles.js';

const chatTags = ['agent-chat', 'agent-session'];

/**
 * A launcher in a corner of the page, which opens the chat inside it as a popup or a sidebar, and
 * over the whole screen of a phone. The chat's code loads when it is first opened. Escape closes
 * it, unless there is a run to stop.
 *
 * @element agent-dock
 * @slot - The chat: an `agent-chat`, or markup with an `agent-session` in it.
 * @slot icon - Replaces the launcher's icon.
 * @fires {DisclosureEvent} lt-toggle - The user opens or closes it.
 * @csspart launcher - The button that opens it.
 * @csspart unread - The mark on the launcher.
 * @csspart panel - The popup or the sidebar.
 * @csspart close - The button that closes it.
 * @csspart resizer - The sidebar's edge.
 */
export class AgentDock extends LitElement {
  static override styles = [baseStyles, agentDockStyles];

  /** A `popup` floats over the page. A `sidebar` narrows the page, and the user can resize it. */
  @property({ reflect: true, useDefault: true }) mode: 'popup' | 'sidebar' = 'popup';
  /** Whether the chat shows. */
  @property({ type: Boolean, reflect: true }) open = false;
  /** A reply ended, or the agent asked for something, while it was closed. Opening clears it. */
  @property({ type: Boolean, reflect: true }) unread = false;
  /** The name of the panel. By default, "Chat". */
  @property() label: string | undefined;

  readonly #strings = new StringsController(this, historyStrings);
  #beganOpen: boolean | undefined;
  #hasPanel = false;

  protected override willUpdate(): void {
    this.#beganOpen ??= this.open;
    // The panel also watches for news, which a chat can have as soon as it is defined.
    this.#hasPanel ||= this.open || chatTags.some((tag) => customElements.get(tag));
  }

  protected override render(): unknown {
    const { open, unread } = this;
    const strings = this.#strings;
    const panel = html`<lt-dock-view
      .beganOpen=${!!this.#beganOpen}
      ${loadLate(() => import('./dock-view.define.js'))}
    ></lt-dock-view>`;
    return html`<button
        class="launcher"
        part="launcher"
        aria-haspopup="dialog"
        aria-expanded=${open}
        aria-label=${strings.text(open ? 'dockHide' : unread ? 'dockOpenUnread' : 'dockOpen')}
        @click=${() => this.dispatchEvent(new DisclosureEvent((this.open = !open)))}
      >
        ${open ? icon('M4 6.25l4 4 4-4') : html`<slot name="icon">${icon(listPaths.chat)}</slot>`}
        ${unread ? html`<span class="unread" part="unread"></span>` : nothing}
      </button>
      <span class="visually-hidden" role="status"
        >${unread ? strings.text('dockUnread') : nothing}</span
      >
      ${this.#hasPanel ? panel : nothing}`;
  }

  protected override firstUpdated(): void {
    const definitions = chatTags.map((tag) => customElements.whenDefined(tag));
    void Promise.race(definitions).then(() => this.requestUpdate());
  }
}
