// The frames between `portHost` and `serveHost`, and how they cross a port.
import type { AgentEvent, Command, Diagnostic, HostStatus } from '#core';
import { object } from '#protocols';
import type { Acknowledgement } from '../connection/connection.js';

/** A `MessagePort`, a `Worker`, or a worker's own global scope. */
export interface Port {
  postMessage(message: unknown): void;
  addEventListener(type: string, listener: (event: Event) => void): void;
  removeEventListener(type: string, listener: (event: Event) => void): void;
  start?(): void;
}

/** Either side may start first, so the page says `hello` again when it hears `ready`. */
export type ToHost =
  | { kind: 'hello' }
  /** With `server`, no other server on the port runs it. */
  | { kind: 'command'; id: string; command: Command; server?: string }
  /** Asks for what a reference stands for. The `result` has it as its `value`. */
  | { kind: 'read'; id: string; reference: string; server?: string }
  | { kind: 'close' };

/** `server` tells one call of `serveHost` from the next. Version 0.1 leaves it out. */
export type ToPage = { server?: string } & (
  | { kind: 'ready' }
  | { kind: 'events'; events: AgentEvent[] }
  | { kind: 'status'; status: HostStatus }
  | { kind: 'diagnostic'; diagnostic: Diagnostic }
  | ({ kind: 'result'; id: string } & Acknowledgement)
);

/** The version marks our messages, so that the port can carry an application's own as well. */
const version = 1;

export function post(port: Port, message: ToHost | ToPage): void {
  try {
    port.postMessage({ liveturn: version, ...message });
  } catch {
    // A proxy from a framework, or a function in a tool's output, cannot be cloned.
    port.postMessage({ liveturn: version, ...JSON.parse(JSON.stringify(message)) });
  }
}

/** Returns the function that stops listening. */
export function listen<Message extends ToHost | ToPage>(
  port: Port,
  onMessage: (message: Message) => void,
  onGone: (event: Event) => void,
): () => void {
  const receive = (event: Event): void => {
    const { data } = event as MessageEvent<unknown>;
    if (object(data).liveturn === version) onMessage(data as Message);
  };
  const listeners = Object.entries({ message: receive, close: onGone, error: onGone });
  for (const [type, listener] of listeners) port.addEventListener(type, listener);
  port.start?.();
  return () => listeners.forEach(([type, listener]) => port.removeEventListener(type, listener));
}
