import { ContextProvider } from '@lit/context';
import { css, html, LitElement, type CSSResultGroup } from 'lit';
import { property } from 'lit/decorators.js';
import type { ContextSource, LiveSession, PageTool, Session, UserTool } from '#core';
import { isWorking } from '../../controllers/run-state.js';
import { scopeContext, sessionContext } from '../../controllers/session-context.js';
import { carryOut, claimed } from '../../controllers/session-controller.js';
import { IntentEvent } from '../../events.js';

/** Adds something to a session, and returns what takes it away again. */
type Offer = (session: Partial<LiveSession>) => (() => void) | undefined;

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
  /** A name under which each session's draft and its files are kept in the browser, across reloads. */
  @property() drafts: string | undefined;

  readonly #provider = new ContextProvider(this, { context: sessionContext });
  /** For each offer, the sessions that have it, and how to take it from them. */
  readonly #offers = new Map<Offer, Map<Session, ReturnType<Offer>>>();

  constructor() {
    super();
    const initialValue = {
      element: this,
      opening: () => this.opening,
      drafts: () => this.draftsName,
    };
    new ContextProvider(this, { context: scopeContext, initialValue });
    for (const type of ['lt-send', 'lt-stop', 'lt-answer', 'lt-command', 'lt-feedback']) {
      this.addEventListener(type, (event) => void this.#obey(event).catch(reportError));
    }
  }

  /** As `session.provide`, for whichever session it has, now or later. */
  provide(source: ContextSource): () => void {
    return this.#offer((session) => session.provide?.(source));
  }

  /** As `session.addTool`, for whichever session it has, now or later. */
  addTool<Input = Record<string, unknown>>(tool: PageTool<Input> | UserTool): () => void {
    return this.#offer((session) => session.addTool?.(tool));
  }

  protected get opening(): Promise<void> | undefined {
    return undefined;
  }

  protected get draftsName(): string | undefined {
    return this.drafts ?? undefined;
  }

  protected override updated(): void {
    const { session } = this;
    this.#provider.setValue(session);
    for (const [offer, given] of this.#offers) {
      for (const [other, withdraw] of given) {
        // A run that the user has left goes on, and may yet call a tool.
        if (other === session || isWorking(other.state)) continue;
        given.delete(other);
        withdraw?.();
      }
      try {
        if (session && !given.has(session)) given.set(session, offer(session));
      } catch (error) {
        this.#offers.delete(offer);
        reportError(error);
      }
    }
  }

  #offer(offer: Offer): () => void {
    const given = new Map(this.session && [[this.session, offer(this.session)]]);
    this.#offers.set(offer, given);
    return () => void (this.#offers.delete(offer) && given.forEach((withdraw) => withdraw?.()));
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
