import { ContextProvider } from '@lit/context';
import { css, html, LitElement, type CSSResultGroup } from 'lit';
import { property } from 'lit/decorators.js';
import type { Session } from '#core';
import { scopeContext, sessionContext } from '../../controllers/session-context.js';
import { carryOut, claimed } from '../../controllers/session-controller.js';
import { IntentEvent } from '../../events.js';

/**
 * Gives a session to the elements inside it, carries out the intents that they dispatch, and marks
 * out where that chat's keys work. It has no box of its own, so the layout is the application's.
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

  readonly #provider = new ContextProvider(this, { context: sessionContext });

  constructor() {
    super();
    const initialValue = { element: this, opening: () => this.opening };
    new ContextProvider(this, { context: scopeContext, initialValue });
    for (const type of ['lt-send', 'lt-stop', 'lt-answer', 'lt-command', 'lt-feedback']) {
      this.addEventListener(type, (event) => void this.#obey(event).catch(reportError));
    }
  }

  protected get opening(): Promise<void> | undefined {
    return undefined;
  }

  protected override updated(): void {
    this.#provider.setValue(this.session);
  }

  /** Carries out an intent that an element inside has dispatched and left at that. */
  async #obey(intent: Event): Promise<void> {
    if (!(intent instanceof IntentEvent) || claimed.has(intent)) return;
    claimed.add(intent);
    // Listeners further out have had their say by the time that this resumes.
    await (this.session ? undefined : this.opening);
    if (this.session && !intent.defaultPrevented) await carryOut(intent, this.session);
  }

  protected override render(): unknown {
    return html`<slot></slot>`;
  }
}
