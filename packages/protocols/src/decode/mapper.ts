// A function as `format`: the short way to read a protocol of one's own.
import { describeError, isAgentEvent, type AgentEvent, type Diagnostic } from '#core';
import { stringify } from '../json.js';
import { FatalError } from '../limits.js';
import { errorOf, excerpt, isErrorFrame, isPing } from './errors.js';
import type { Decoder, Format } from './format.js';
import type { Output } from './output.js';

/**
 * Gives the events that one frame means. `data` is parsed JSON, or else the text, and `eventName`
 * is from the SSE `event:` line. A throw or an invalid event fails the run.
 */
export type FormatFunction = (
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- As from JSON.parse: the caller knows its shape.
  data: any,
  eventName: string | undefined,
) => AgentEvent | readonly AgentEvent[] | undefined;

/** A reply's stream has no say over the session's queue, branches or history. */
const hostOnly = /^(snapshot$|queue\.|branch\.|history\.)/;

/** Writes one of our own events into the run that `decode` began, whatever its author calls it. */
export function relay(event: AgentEvent, output: Output): void {
  if (event.type === 'run.started') {
    output.reach('open');
  } else if (event.type === 'run.ended') {
    output.reach('over');
    if (event.outcome === 'interrupted') output.interrupt();
    if (event.outcome === 'failed') output.fail(errorOf(event.error));
  } else if (hostOnly.test(event.type)) {
    output.report('unexpected-event', `Skipped ${event.type}, which only a host sends.`);
  } else {
    output.emit({ ...event, runId: undefined });
  }
}

function refuse({ message, detail }: Diagnostic): never {
  if (detail instanceof Promise) throw new Error('It must not be async.');
  throw new Error(message.replace(/^Skipped/, 'It returned'));
}

function createDecoder(map: FormatFunction, output: Output): Decoder {
  let hasMapped = false;
  let firstIgnored: string | undefined;
  return {
    readAny(data, name) {
      if (isPing(data, name)) return true;
      // An error that the function does not expect is left to be read as the server's own.
      const isError = isErrorFrame({ text: '', value: data, event: name });
      let events: AgentEvent[] | undefined;
      try {
        const result = map(data, name);
        if (result != null)
          events = [result].flat().filter((item) => item && isAgentEvent(item, refuse));
      } catch (thrown) {
        if (isError) return false;
        const where = excerpt(stringify(data));
        const { message } = describeError(thrown);
        throw new FatalError('format', `The format function failed on ${where}: ${message}`);
      }
      if (events) hasMapped = true;
      else firstIgnored ??= excerpt(stringify(data));
      events?.forEach((event) => relay(event, output));
      return events !== undefined || !isError;
    },
    read: () => false,
    done: () => output.reach('over'),
    end(isClean) {
      if (!isClean) return;
      output.reach('over');
      if (hasMapped || !firstIgnored) return;
      const message = `The format function made no event of the reply. It begins: ${firstIgnored}`;
      output.fail({ code: 'unknown-format', message });
    },
  };
}

/** The format that a user passed as a function or as an object. Throws if it is neither. */
export function ownFormat(format: Format | FormatFunction): Format {
  if (typeof format === 'function') {
    return { name: 'custom', createDecoder: (output) => createDecoder(format, output) };
  }
  if (typeof format?.createDecoder === 'function') return format;
  throw new TypeError('"format" must be a name, a function, or an object with createDecoder().');
}
