import type { Observable } from 'rxjs';
import type { AgentEvent } from '#core';
import { formatFor } from '../formats/all.js';
import type { FormatName } from '../formats/detect.js';
import type { Body } from './body.js';
import { decodeWith, type ReadOptions } from './decode-with.js';
import type { Format } from './format.js';
import type { FormatFunction } from './mapper.js';

export interface DecodeOptions extends ReadOptions {
  /** A built-in format's name, or a protocol of one's own. By default it is detected. */
  readonly format?: FormatName | Format | FormatFunction;
}

/**
 * Reads one reply, from `run.started` to exactly one `run.ended`. It never errors: whatever goes
 * wrong ends the run as failed, with the cause. Unsubscribing cancels the body.
 */
export function decode(body: Body, options: DecodeOptions = {}): Observable<AgentEvent> {
  return decodeWith(formatFor(options.format), body, options);
}
