// What `agent-chat` opens for the address of a daemon. It loads only for such an address.
import { createSession, type Session, type SessionDirectory } from '#core';
import { connectDaemon, daemonHost } from '#transports';
import { keepUnsent } from '../../keep-unsent.js';
import type { AgentChat } from './agent-chat.js';

const options = { references: true };

/** Has a daemon's session keep its unsent prompts across a reload, until it is closed. */
export function keepUnsentOf(session: Session, id: string, chat: AgentChat): void {
  // What follows the path may hold a secret.
  const key = `${chat.src?.trim().split(/[?#]/)[0]} ${id}`;
  const stop = keepUnsent(session, { key, onLost: (text) => chat.insertText(text) });
  session.subscribe(({ connection }) => connection === 'closed' && stop());
}

export function daemonSession(address: string, chat: AgentChat): Session {
  const host = daemonHost(address, options);
  const session = createSession({ host, tools: chat.tools });
  keepUnsentOf(session, host.sessionId, chat);
  return session;
}

export const daemonDirectory = (address: string): SessionDirectory & { close(): void } =>
  connectDaemon(address, options);
