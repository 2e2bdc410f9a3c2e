import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import * as v from 'valibot';
import { CommandError, describeError } from '#core';

const statusByCode: Readonly<Record<string, number>> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  method: 405,
  'not-acceptable': 406,
  busy: 409,
  closed: 409,
  'too-large': 413,
  limit: 422,
  rate: 429,
  unsupported: 501,
  full: 503,
  storage: 503,
  unavailable: 503,
};

export interface Failure {
  readonly code: string;
  readonly message: string;
}

/** For a repeated command that could act twice, where it is not known whether the first one ran. */
export const unconfirmed: Failure = {
  code: 'unconfirmed',
  message:
    'The connection broke before the daemon confirmed this. If it did not take effect, try again.',
};

export function failureOf(error: unknown): Failure {
  const { message, code } = describeError(error);
  return { code: error instanceof CommandError && code ? code : 'internal', message };
}

/** A refusal with a code of its own, such as a patch that does not fit, is a conflict. */
export const statusOf = ({ code }: Failure): number =>
  code === 'internal' ? 500 : (statusByCode[code] ?? 409);

export const jsonHeaders = {
  'content-type': 'application/json; charset=utf-8',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, jsonHeaders).end(JSON.stringify(body));
}

export function sendFailure(response: ServerResponse, error: Failure): void {
  if (response.headersSent) return void response.destroy();
  if (error.code === 'rate') response.setHeader('retry-after', '1');
  if (error.code === 'unauthorized') response.setHeader('www-authenticate', 'Bearer');
  sendJson(response, statusOf(error), { error });
}

export function refuseUpgrade(socket: Duplex, error: Failure): void {
  const status = statusOf(error);
  const body = JSON.stringify({ error });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'connection: close',
    `content-type: ${jsonHeaders['content-type']}`,
    `content-length: ${Buffer.byteLength(body)}`,
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}

export function check<Output>(
  schema: v.GenericSchema<unknown, Output>,
  value: unknown,
  what: string,
): Output {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue);
  const cause = `${field ? `${field}: ` : ''}${issue.message.slice(0, 300)}`;
  throw new CommandError('invalid', `The ${what} is malformed. ${cause}`);
}

export function parseJson(bytes: Uint8Array, what: string): unknown {
  try {
    // The decoder drops a byte order mark, which some Windows tools write.
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw new CommandError('invalid', `The ${what} is not JSON in UTF-8.`);
  }
}

/** An empty body reads as an empty object. */
export async function readJson(request: IncomingMessage, limitBytes: number): Promise<unknown> {
  const tooLarge = (): CommandError =>
    new CommandError('too-large', `A body can be at most ${limitBytes} bytes.`);
  if (Number(request.headers['content-length']) > limitBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let length = 0;
  // The request must outlive a refusal, or the client would see a reset and not the reason.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    if ((length += chunk.length) > limitBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return length === 0 ? {} : parseJson(Buffer.concat(chunks), 'body');
}
