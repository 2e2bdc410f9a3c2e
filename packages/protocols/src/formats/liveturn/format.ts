import { isAgentEvent, type AgentEvent, type Diagnostic } from '#core';
import type { Decoder, Format } from '../../decode/format.js';
import { relay } from '../../decode/mapper.js';
import type { Output } from '../../decode/output.js';
import { objects } from '../../json.js';

function createDecoder(output: Output): Decoder {
  let isAnnounced = false;
  const report = ({ code, message }: Diagnostic): void => output.report(code, message);

  const readEvent = (event: AgentEvent): void => {
    isAnnounced ||= event.type === 'run.started';
    // Tells `httpRunner` that this backend takes answers in our own shape.
    if (event.type === 'ask.opened') {
      output.emit({ type: 'message.update', native: { liveturn: { takesAnswers: true } } });
    }
    relay(event, output);
  };

  return {
    read(data) {
      if (data.type === 'error' || (data.error && !data.type)) return false;
      const values = data.liveturn === 1 ? objects(data.entries).map(({ event }) => event) : [data];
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
  createDecoder,
} as const satisfies Format;
