// How a session reaches the elements inside `agent-session`, by the web components' context protocol.
import { ContextRoot, createContext } from '@lit/context';
import type { Session } from '#core';

/**
 * The session around an element. `agent-session` and `agent-chat` provide it. An application may
 * consume it, or provide it to the kit's elements, with `@lit/context`.
 */
export const sessionContext = createContext<Session | undefined>(Symbol.for('liveturn.session'));

/** The element that holds a chat. Keys pressed anywhere in it are meant for that chat. */
export interface Scope {
  readonly element: HTMLElement;
  /** Pending while the session is being made, so that an early prompt can wait for it. */
  opening(): Promise<void> | undefined;
  /** The name under which its drafts are kept, if they are. */
  drafts?(): string | undefined;
}

export const scopeContext = createContext<Scope>(Symbol.for('liveturn.scope'));

let root: ContextRoot | undefined;

/** Lets an element find a provider that is defined later than itself. */
export function awaitLateProviders(): void {
  if (root) return;
  root = new ContextRoot();
  root.attach(document.documentElement);
}
