import { html, LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import type { SessionDirectory, SessionSummary } from '#core';
import { loadLate } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';

/** An entry of the application's own in each chat's menu. What `run` throws is shown. */
export interface SessionAction {
  readonly label: string;
  run(session: SessionSummary): unknown;
}

/**
 * The chats of a directory, by day, with "New chat", search, renaming, and deleting with undo. It
 * marks those that run or need the user, and draws only the rows in view. One that needs the user
 * is listed first if a search or the first page leaves it out. Up, Down, Home and End
 * move in it, F2 renames, Delete deletes and Ctrl+Z undoes that.
 *
 * @element session-list
 * @slot header-end - Beside "New chat".
 * @fires {SessionEvent} lt-session - The user chooses a chat, starts one, or deletes the current one.
 * @csspart new - The "New chat" button.
 * @csspart search - The search field.
 * @csspart day - The heading of each day.
 * @csspart row - Each chat.
 * @csspart current - The row of the current chat.
 * @csspart menu - A chat's menu.
 * @cssstate waiting - A chat other than the current one needs the user.
 */
export class SessionList extends LitElement {
  static override styles = [baseStyles];

  /** The chats: from `createDirectory`, or a daemon's client, or a hub. */
  @property({ attribute: false }) directory: SessionDirectory | undefined;
  /** The current chat. */
  @property({ attribute: 'session-id' }) sessionId: string | undefined;
  /** Other chats that are on screen, as in other panes. They are drawn more strongly. */
  @property({ attribute: false }) shown: readonly string[] = [];
  /** More entries for each chat's menu. */
  @property({ attribute: false }) actions: readonly SessionAction[] = [];
  /** Leaves out the chats for which it gives false. */
  @property({ attribute: false }) filter: ((session: SessionSummary) => boolean) | undefined;
  /** Gives the id for "New chat", in place of `directory.create()`. */
  @property({ attribute: false }) newSession: (() => string | Promise<string>) | undefined;
  /** The `drafts` of the chat beside it, so that a chat's draft is deleted with it. */
  @property() drafts: string | undefined;

  /** Puts the focus on "New chat". */
  override focus(options?: FocusOptions): void {
    this.renderRoot.querySelector('button')?.focus(options);
  }

  protected override render(): unknown {
    return html`<lt-list-view
      .list=${this}
      ${loadLate(() => import('./list-view.define.js'))}
    ></lt-list-view>`;
  }
}
