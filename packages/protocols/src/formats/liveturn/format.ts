import { isAgentEvent, type AgentEvent, type Diagnostic } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { objects, type Fields } from '../../json.js';

const isRecording = ({ liveturn, entries }: Fields): boolean =>
  liveturn === 1 && Array.isArray(entries);

/** A reply's stream has no say over the session's queue, branches or history. */
const hostOnly = /^(snapshot$|queue\.|branch\.|history\.)/;

function createDecoder(output: Output): Decoder {
  let isAnnounced = false;
  const report = ({ code, message }: Diagnostic): void => output.report(code, message);

  const readEvent = (event: AgentEvent): void => {
    if (event.type === 'run.started') {
      isAnnounced = true;
      output.reach('open');
    } else if (event.type === 'run.ended') {
      output.reach('over');
      if (event.outcome === 'interrupted') output.interrupt();
      if (event.outcome === 'failed') output.fail(errorOf(event.error));
    } else if (hostOnly.test(event.type)) {
      output.report('unexpected-event', `Skipped ${event.type}, which only a host sends.`);
    } else {
      // The run is the one that `decode` began, whatever the server calls it.
      output.emit({ ...event, runId: undefined });
    }
  };

  return {
    read(data) {
      if (data.type === 'error' || (data.error && !data.type)) return false;
      const values = isRecording(data) ? objects(data.entries).map(({ event }) => event) : [data];
      for (const value of values) if (isAgentEvent(value, report)) readEvent(value);
      return true;
    },
    done: () => output.reach('over'),
    // A backend that does not announce its run need not end it either.
    end(isClean) {
      if (isClean && !isAnnounced) output.reach('over');
    },
  };
}

/** Our own events, as SSE, as NDJSON or in a recording. */
export const liveturn = {
  name: 'liveturn',
  detect: (data) => isRecording(data) || (String(data.type).includes('.') && isAgentEvent(data)),
  createDecoder,
} as const satisfies Format;
