// Gives a client the files and results that a session's events only refer to: on demand, if it
// reads references, and otherwise written into each event.
import { Observable } from 'rxjs';
import {
  CommandError,
  isDelta,
  parseReference,
  type AgentEvent,
  type Host,
  type ReadStored,
} from '#core';
import type { ResumableHost } from './client-host.js';
import { readValues, referencesIn, withValues, type ReadBytes } from './stored-values.js';

/** One event is written out with no more than this, so that it still fits a frame and a string. */
const mostCharacters = 90_000_000;

/** The newest of the references that fit one event. */
function newestThatFit(references: readonly string[]): string[] {
  let left = mostCharacters;
  return references.toReversed().filter((url) => (left -= parseReference(url)?.length ?? 0) >= 0);
}

/** Events wait for the store in order. `caughtUp` resolves once those so far have been passed on. */
function writtenOut(
  source: Host['events'],
  read: ReadBytes,
): { events: Host['events']; caughtUp(): Promise<unknown> } {
  let last: Promise<unknown> = Promise.resolve();
  let waiting = 0;
  const inTurn = (step: () => unknown): void => {
    waiting++;
    last = last.then(step).finally(() => waiting--);
  };
  const events = new Observable<AgentEvent>((subscriber) =>
    source.subscribe({
      next(event) {
        const references = isDelta(event) ? [] : referencesIn(event);
        if (waiting === 0 && references.length === 0) return subscriber.next(event);
        inTurn(async () => {
          if (subscriber.closed) return;
          const values = new Map<string, unknown>();
          // While the store fails, which the status tells, the stream goes on with references.
          await readValues(newestThatFit(references), read, values).catch(() => undefined);
          subscriber.next(withValues(event, values));
        });
      },
      error: (error: unknown) => inTurn(() => subscriber.error(error)),
      complete: () => (waiting === 0 ? subscriber.complete() : inTurn(() => subscriber.complete())),
    }),
  );
  return { events, caughtUp: () => last };
}

export interface FileOptions {
  /** Leaves references in the place of large files and results. By default they are written out. */
  readonly references?: boolean;
}

/** Wraps a host whose events carry references. They keep them only for a client that asks. */
export function withFiles(
  host: ResumableHost,
  read: ReadBytes,
  { references = false }: FileOptions = {},
): ResumableHost {
  const whole = references ? undefined : writtenOut(host.events, read);
  const readStored: ReadStored = async (reference) => {
    const values = await readValues([reference], read);
    if (values.has(reference)) return values.get(reference);
    throw new CommandError('not-found', 'This session has no such file.');
  };
  return {
    events: whole?.events ?? host.events,
    status: host.status,
    diagnostics: host.diagnostics,
    readStored,
    async dispatch(...command) {
      await host.dispatch(...command);
      // A command's result must not overtake what the command did.
      if (whole) await whole.caughtUp();
    },
    close: () => host.close(),
  };
}
