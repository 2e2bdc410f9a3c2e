import { ContextProvider } from '@lit/context';
import { css, html, LitElement, type CSSResultGroup, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import type { Session } from '../../../core/src/index.js';
import { chatContext } from './context.js';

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

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('session')) this.#provider.setValue({ session: this.session, element: this });
  }

  protected override render(): unknown {
    return html`<slot></slot>`;
  }
}
