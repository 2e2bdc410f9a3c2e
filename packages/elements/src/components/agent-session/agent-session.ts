import { ContextProvider } from '@lit/context';
import { css, html, LitElement, type CSSResultGroup } from 'lit';
import { property } from 'lit/decorators.js';
import type { Session } from '#core';
import { chatContext } from '../../controllers/session-context.js';

/**
 * Gives a session to the elements inside it, and marks out where that chat's keys work. It has no
 * box of its own, so the layout is the application's.
 *
 * @element agent-session
 * @slot - Any markup, with the kit's elements anywhere in it.
 */
export class AgentSession extends LitElement {
  static override styles: CSSResultGroup = css`
    :host {
      display: contents;
    }
    :host([hidden]) {
      display: none;
    }
  `;

  /** The session, from `createSession`. Whoever made it closes it. */
  @property({ attribute: false }) session: Session | undefined;

  readonly #provider = new ContextProvider(this, {
    context: chatContext,
    initialValue: { session: undefined, element: this },
  });

  protected get opening(): Promise<void> | undefined {
    return undefined;
  }

  protected override updated(): void {
    const { session, opening } = this;
    const given = this.#provider.value;
    if (session === given.session && opening === given.opening) return;
    this.#provider.setValue({ session, opening, element: this });
  }

  protected override render(): unknown {
    return html`<slot></slot>`;
  }
}
