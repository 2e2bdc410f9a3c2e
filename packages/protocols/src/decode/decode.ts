import type { Observable } from 'rxjs';
import type { AgentEvent } from '#core';
import { formatsFor, type FormatName } from '../formats/all.js';
import type { Body } from './body.js';
import { decodeWith, type ReadOptions } from './decode-with.js';

export interface DecodeOptions extends ReadOptions {
  /** Detected from the first events when left out. */
  readonly format?: FormatName;
}

/**
 * Reads one reply, from `run.started` to exactly one `run.ended`. It never errors: whatever goes
 * wrong ends the run as failed, with the cause. Unsubscribing cancels the body.
 */
export function decode(body: Body, options: DecodeOptions = {}): Observable<AgentEvent> {
  return decodeWith(formatsFor(options.format), body, options);
}
