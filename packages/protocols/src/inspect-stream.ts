import { Observable, lastValueFrom } from 'rxjs';
import type { AgentEvent, Diagnostic } from '#core';
import type { Body } from './decode/body.js';
import { checkReadOptions, feed } from './decode/decode-with.js';
import type { DecodeOptions } from './decode/decode.js';
import { StreamDecoder } from './decode/stream-decoder.js';
import { formatFor } from './formats/all.js';
import type { Framing } from './framing/sniff.js';

export interface Inspection {
  /** Absent if nothing in the body was recognised. */
  readonly format?: string;
  readonly framing?: Framing;
  /** The HTTP status, which is 200 unless the body came with another. */
  readonly status: number;
  /** Each event, with the line that it came from. */
  readonly events: readonly { readonly event: AgentEvent; readonly line?: number }[];
  readonly diagnostics: readonly Diagnostic[];
  /** The body or its status states an error. A reply that is only empty or cut off does not. */
  readonly statesError: boolean;
  /** The body is in no format that could be read, or nothing in it was understood. */
  readonly isUnrecognised?: boolean;
  /** The line of that error, or else the last line that was read. */
  readonly errorLine?: number;
}

/** Decodes a whole body, and tells how. It is what `liveturn inspect` prints. */
export async function inspectStream(
  body: Body,
  options: Omit<DecodeOptions, 'onDiagnostic'> = {},
): Promise<Inspection> {
  checkReadOptions(options);
  const events: Inspection['events'][number][] = [{ event: { type: 'run.started' } }];
  const diagnostics: Diagnostic[] = [];
  const decoder: StreamDecoder = new StreamDecoder({
    ...options,
    format: formatFor(options.format),
    onEvent: (event) => events.push({ event, line: decoder.frame?.line }),
    onDiagnostic: (diagnostic) => diagnostics.push(diagnostic),
  });
  const reading = new Observable((subscriber) =>
    feed(body, decoder, subscriber, options.silenceTimeout),
  );
  await lastValueFrom(reading, { defaultValue: undefined });
  const last = events.at(-1)?.event;
  const code = last?.type === 'run.ended' ? last.error?.code : undefined;
  return {
    format: decoder.hasUnderstood ? decoder.format?.name : undefined,
    framing: decoder.reader.framing,
    status: decoder.reader.head.status,
    events,
    diagnostics,
    statesError: decoder.progress.error !== undefined,
    isUnrecognised: code === 'unknown-format' || code === 'html',
    errorLine: decoder.errorLine ?? decoder.frame?.line,
  };
}
