import { ContextConsumer } from '@lit/context';
import type { ReactiveController, ReactiveElement } from 'lit';
import { describeError, type Command, type Session, type SessionState } from '#core';
import { CommandEvent, type SendEvent } from '../events.js';
import { isComposing } from '../controls/keys.js';
import { awaitLateProviders, chatContext, type Chat } from './session-context.js';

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

/** Wires an element to its own `session` property, or else to the session around it. */
export class SessionController implements ReactiveController {
  /** Why the host refused the last command, until the next one. */
  refusal: string | undefined;

  readonly #host: ReactiveElement & { session?: Session };
  readonly #options: SessionControllerOptions;
  #chat: Chat | undefined;
  #state: SessionState | undefined;
  #followed: Session | undefined;
  #unsubscribe: (() => void) | undefined;
  #heardScope: HTMLElement | undefined;
  #watched: readonly unknown[] = [];

  constructor(
    host: ReactiveElement & { session?: Session },
    options: SessionControllerOptions = {},
  ) {
    this.#host = host;
    this.#options = options;
    // First, so that the root is listening by the time the consumer asks.
    host.addController(this);
    const callback = (chat: Chat): void => {
      this.#chat = chat;
    };
    new ContextConsumer(host, { context: chatContext, subscribe: true, callback });
  }

  get session(): Session | undefined {
    return this.#host.session ?? this.#chat?.session;
  }

  /** The state at the last paint. */
  get state(): SessionState | undefined {
    // Not left to `hostUpdate`, which comes after the host's `willUpdate`.
    if (this.#host.isConnected) this.#follow(this.session);
    return this.#state;
  }

  /** The element that holds this chat: the provider, or else the host itself. */
  get scope(): HTMLElement {
    return this.#chat?.element ?? this.#host;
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
    this.#chat = undefined;
    this.#listenIn(undefined);
    this.#unsubscribe?.();
    this.#followed = this.#unsubscribe = undefined;
  }

  /** Tells the page of an intent, and carries it out in the session unless the page cancels it. */
  async request(intent: Event, act: (session: Session) => Promise<unknown>): Promise<void> {
    if (!this.#host.dispatchEvent(intent)) return;
    if (!this.session) await this.#chat?.opening;
    const { session } = this;
    if (!session) return;
    this.#refuse(undefined);
    try {
      await act(session);
    } catch (error) {
      if (session === this.session) this.#refuse(describeError(error).message);
    }
  }

  /** Sends a command by way of an `lt-command` event. It never rejects: see `refusal`. */
  dispatch(command: Command): Promise<void> {
    return this.request(new CommandEvent(command), (session) => session.dispatch(command));
  }

  /** Sends a prompt by way of its `lt-send` event. One that is refused stays in `state.unsent`. */
  send(intent: SendEvent): Promise<void> {
    const { text, files, replaces } = intent;
    const prompt = { text, ...(files.length > 0 && { files }), ...(replaces && { replaces }) };
    return this.request(intent, (session) => session.send(prompt));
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
