import { ContextRoot, createContext } from '@lit/context';
import type { Session } from '#core';

/** What `agent-session` gives to the elements inside it. */
export interface Chat {
  readonly session: Session | undefined;
  /** Keys pressed anywhere in this element are meant for this chat. */
  readonly element: HTMLElement;
  /** Pending while the session is being made, so that an early prompt can wait for it. */
  readonly opening?: Promise<void>;
}

export const chatContext = createContext<Chat>(Symbol.for('liveturn.chat'));

let root: ContextRoot | undefined;

/** Lets an element find a provider that is defined later than itself. */
export function awaitLateProviders(): void {
  if (root) return;
  root = new ContextRoot();
  root.attach(document.documentElement);
}
