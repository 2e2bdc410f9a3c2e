import { html, LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import { loadLate } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';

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
  static override styles = [baseStyles];

  /** A `popup` floats over the page. A `sidebar` narrows the page, and the user can resize it. */
  @property({ reflect: true, useDefault: true }) mode: 'popup' | 'sidebar' = 'popup';
  /** Whether the chat shows. */
  @property({ type: Boolean, reflect: true }) open = false;
  /** A reply ended, or the agent asked for something, while it was closed. Opening clears it. */
  @property({ type: Boolean, reflect: true }) unread = false;
  /** The name of the panel. By default, "Chat". */
  @property() label: string | undefined;

  protected override render(): unknown {
    return html`<lt-dock-view
      ${loadLate(() => import('./dock-view.define.js'))}
    ></lt-dock-view>`;
  }
}
