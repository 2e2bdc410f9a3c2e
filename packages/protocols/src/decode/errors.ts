import { describeError, type RunError } from '#core';
import type { Head } from '../framing/body-reader.js';
import type { Frame } from '../framing/frame.js';
import { identifier, isObject, object, parseJson, string, type Fields } from '../json.js';

export const cutOff: RunError = {
  code: 'cut-off',
  message: 'The reply was cut off: the connection closed before it was complete.',
};

export const noContent: RunError = {
  code: 'empty',
  message: 'The server answered, but its reply was empty.',
};

/** The error of a body that was not understood. `shown` says how it begins. */
export const unknownFormat = (shown: string, expected = 'a known'): RunError => ({
  code: 'unknown-format',
  message: `The reply is not in ${expected} format. To read it, pass a function as "format": (data, eventName) => events. It begins: ${shown}`,
});

export const silence = (milliseconds: number): RunError => ({
  code: 'silence',
  message: `The server sent nothing for ${milliseconds / 1000} s.`,
});

export function excerpt(text: string, length = 120): string {
  const line = text
    .trimStart()
    .slice(0, 4 * length)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length)}…` : line;
}

function messageIn(value: unknown, depth = 0): string | undefined {
  if (depth > 6) return undefined;
  if (Array.isArray(value)) {
    return string(value.flatMap((item) => messageIn(item, depth + 1) ?? []).join(' '));
  }
  if (!isObject(value)) return string(value);
  const { error, errors, errorText, message, msg, detail, status, title } = value;
  // Beside a message, a string in `error` is only the name of the status or the code.
  const places = [isObject(error) && error, errorText, message, error, errors, msg, detail];
  for (const place of [...places, object(status).message, title, value.content, value.data]) {
    const found = messageIn(place, depth + 1);
    if (found) return withCause(found, value, depth);
  }
  return undefined;
}

/** Adds what a stock message leaves out: the field that a validator refused, or a gateway's cause. */
function withCause(message: string, { loc, metadata }: Fields, depth: number): string {
  if (Array.isArray(loc)) return `${message} (${loc.join('.')})`;
  const { raw } = object(metadata);
  const inner = messageIn(typeof raw === 'string' ? (parseJson(raw) ?? raw) : raw, depth + 1);
  return inner && inner !== message ? `${message}: ${inner}` : message;
}

/** Reads an error in any of the shapes that providers and web frameworks give one. */
export function errorOf(value: unknown, fallback = 'The server reported an error.'): RunError {
  const outer = object(value);
  const { code, type, status } = isObject(outer.error) ? outer.error : outer;
  const kind = /^(run_)?error$|\.failed$/i.test(String(type)) ? undefined : string(type);
  return {
    message: messageIn(value)?.slice(0, 4000) ?? fallback,
    code: string(code) ?? kind ?? string(status) ?? identifier(code) ?? 'provider',
  };
}

export function isErrorFrame({ event, value }: Frame): boolean {
  const { error, errors, type, object: kind, event: name } = object(value);
  const hasErrors = Array.isArray(errors) && errors.length > 0;
  return [event, name, type, kind].includes('error') || Boolean(error) || hasErrors;
}

export const isPing = (value: unknown, event = ''): boolean =>
  /^(ping|keep[-_]?alive|heartbeat)$/i.test(string(object(value).type) ?? event);

function titleOf(html: string): string {
  const [, , title = ''] = /<(title|h1|pre)[^>]{0,200}>([^<]+)/i.exec(html.slice(0, 65_536)) ?? [];
  return excerpt(title);
}

export function htmlError(html: string): RunError {
  const title = titleOf(html);
  const page = title ? `a web page ("${title}")` : 'a web page';
  return { code: 'html', message: `The server sent ${page} instead of a reply.` };
}

/** The error of a response with an error status, in the server's own words if it has any. */
export function statusError(head: Head, frames: readonly Frame[], isHtml: boolean): RunError {
  const status = `${head.status} ${head.statusText}`.trim();
  const text = frames.map((frame) => frame.text).join('');
  const said = isHtml ? titleOf(text) : excerpt(text, 500);
  const summary = `The server answered ${status}${said && said !== status ? `: ${said}` : '.'}`;
  const { message, code } = errorOf((frames.find(isErrorFrame) ?? frames[0])?.value, summary);
  return { message, code: code === 'provider' || Number(code) ? `http-${head.status}` : code };
}

export const wasAborted = (reason: unknown): boolean => object(reason).name === 'AbortError';

/** What a body threw: an SDK's error for the provider's, a limit, or a broken connection. */
export function thrownError(thrown: unknown, hasBegun: boolean): RunError {
  const { error, status } = object(thrown);
  const described = describeError(thrown);
  if (isObject(error)) return errorOf(error, described.message);
  if (typeof status === 'number') return { code: `http-${status}`, ...described };
  // This is all that `fetch` says of a network failure.
  if (!(thrown instanceof TypeError)) return { code: 'source', ...described };
  return hasBegun
    ? { ...cutOff, message: `The reply was cut off: the connection broke (${described.message}).` }
    : { code: 'network', message: `The server could not be reached (${described.message}).` };
}
