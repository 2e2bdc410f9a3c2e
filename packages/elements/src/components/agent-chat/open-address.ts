import { createSession, type Session } from '#core';
import { daemonHost, httpRunner } from '#transports';

/** A module of its own, so that the engine and the transports load only for `src`. */
export function openAddress(address: string, isSocket: boolean): Session {
  return createSession(isSocket ? { host: daemonHost(address) } : { runner: httpRunner(address) });
}
