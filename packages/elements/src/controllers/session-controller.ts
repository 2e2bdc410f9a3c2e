import { ContextConsumer } from '@lit/context';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { describeError, type Command, type Session, type SessionState } from '#core';
import {
  AnswerEvent,
  CommandEvent,
  FeedbackEvent,
  SendEvent,
  StopEvent,
  type IntentEvent,
} from '../events.js';
import { isComposing } from '../controls/keys.js';
import { awaitLateProviders, scopeContext, sessionContext, type Scope } from './session-context.js';

type Host = ReactiveControllerHost & HTMLElement & { session?: Session };

/** The intents that an element has undertaken to carry out, so that no other does. */
export const claimed = new WeakSet<Event>();

/** Does what an intent asks for. It rejects with the host's reason for refusing. */
export async function carryOut(intent: IntentEvent, session: Session): Promise<void> {
  if (intent instanceof StopEvent) await session.stop();
  if (intent instanceof AnswerEvent) await session.answer(intent.askId, intent.answer);
  if (intent instanceof CommandEvent) await session.dispatch(intent.command);
  if (intent instanceof SendEvent) {
    const { text, files, replaces, metadata } = intent;
    await session.send({
      text,
      ...(files.length > 0 && { files }),
      ...(replaces && { replaces }),
      ...(Object.keys(metadata).length > 0 && { metadata }),
    });
  }
  if (intent instanceof FeedbackEvent) {
    const { messageId, rating, comment } = intent;
    // The page has had the event, so it is no failure to the user if the host keeps no feedback.
    await session
      .dispatch({ type: 'feedback', messageId, rating, ...(comment && { comment }) })
      .catch((error) => console.warn('liveturn: the host did not keep the feedback.', error));
  }
}

export interface SessionControllerOptions {
  /** The values that the element draws. It updates only when one of them changes. */
  watch?(state: SessionState): readonly unknown[];
  /** Hears keys from the whole chat, except those handled already or meant for an IME. */
  onKey?(event: KeyboardEvent): void;
  /** Hears of each prompt that is sent from anywhere in the chat. */
  onSend?(): void;
  /** Hears of each press of Stop. */
  onStop?(): void;
}

/**
 * Wires an element to its own `session` property, or else to the session around it, and updates the
 * element at each paint. It follows the element when that is moved to another session.
 */
export class SessionController implements ReactiveController {
  /** Why the host refused the last command, until the next one. */
  refusal: string | undefined;

  readonly #host: Host;
  readonly #options: SessionControllerOptions;
  #around: Session | undefined;
  #scope: Scope | undefined;
  #state: SessionState | undefined;
  #followed: Session | undefined;
  #unsubscribe: (() => void) | undefined;
  #heardScope: HTMLElement | undefined;
  #watched: readonly unknown[] = [];

  constructor(host: Host, options: SessionControllerOptions = {}) {
    this.#host = host;
    this.#options = options;
    // First, so that the root is listening by the time the consumer asks.
    host.addController(this);
    new ContextConsumer(host, {
      context: sessionContext,
      subscribe: true,
      callback: (session) => (this.#around = session),
    });
    new ContextConsumer(host, {
      context: scopeContext,
      subscribe: true,
      callback: (scope) => (this.#scope = scope),
    });
  }

  /** Undefined outside a session, and until `agent-chat` has opened its `src`. */
  get session(): Session | undefined {
    return this.#host.session ?? this.#around;
  }

  /** The state at the last paint. */
  get state(): SessionState | undefined {
    // Not left to `hostUpdate`, which comes after the host's `willUpdate`.
    if (this.#host.isConnected) this.#follow(this.session);
    return this.#state;
  }

  /** The element that holds this chat: the provider, or else the host itself. */
  get scope(): HTMLElement {
    return this.#scope?.element ?? this.#host;
  }

  /** The name under which this chat's drafts are kept, if they are. */
  get drafts(): string | undefined {
    return this.#scope?.drafts?.();
  }

  hostConnected(): void {
    awaitLateProviders();
    this.#host.requestUpdate();
  }

  hostUpdate(): void {
    if (!this.#host.isConnected) return;
    this.#listenIn(this.scope);
    this.#follow(this.session);
  }

  hostDisconnected(): void {
    this.#around = this.#scope = undefined;
    this.#listenIn(undefined);
    this.#unsubscribe?.();
    this.#followed = this.#unsubscribe = undefined;
  }

  /**
   * Dispatches an intent, such as a `SendEvent` or a `CommandEvent`, from the host, and carries
   * it out in the session unless the page cancels it. It never rejects: see `refusal`.
   */
  async request(intent: IntentEvent): Promise<void> {
    claimed.add(intent);
    if (this.#host.dispatchEvent(intent)) await this.#carryOut(intent);
  }

  /** Requests a command, by way of an `lt-command` event. */
  dispatch(command: Command): Promise<void> {
    return this.request(new CommandEvent(command));
  }

  async #carryOut(intent: IntentEvent): Promise<void> {
    if (!this.session) await this.#scope?.opening();
    const { session } = this;
    if (!session) return;
    this.#refuse(undefined);
    try {
      await carryOut(intent, session);
    } catch (error) {
      if (session === this.session) this.#refuse(describeError(error).message);
    }
  }

  #refuse(reason: string | undefined): void {
    if (reason === this.refusal) return;
    this.refusal = reason;
    this.#host.requestUpdate();
  }

  #follow(session: Session | undefined): void {
    if (!session) this.#state = undefined;
    if (session === this.#followed) return;
    this.#unsubscribe?.();
    this.#followed = session;
    this.refusal = undefined;
    this.#unsubscribe = session?.subscribe((state) => this.#receive(state));
  }

  #receive(state: SessionState): void {
    const before = this.#watched;
    this.#state = state;
    this.#watched = this.#options.watch?.(state) ?? [state];
    const isSame =
      before.length === this.#watched.length &&
      before.every((value, index) => value === this.#watched[index]);
    if (!isSame) this.#host.requestUpdate();
  }

  #listenIn(scope: HTMLElement | undefined): void {
    if (scope === this.#heardScope) return;
    for (const type of ['keydown', 'lt-send', 'lt-stop']) {
      this.#heardScope?.removeEventListener(type, this.#hear);
      scope?.addEventListener(type, this.#hear);
    }
    this.#heardScope = scope;
  }

  readonly #hear = (event: Event): void => {
    const { onKey, onSend, onStop } = this.#options;
    if (event.type === 'lt-send') onSend?.();
    else if (event.type === 'lt-stop') onStop?.();
    else if (!event.defaultPrevented && !isComposing(event as KeyboardEvent))
      onKey?.(event as KeyboardEvent);
  };
}
