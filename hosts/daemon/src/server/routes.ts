import type { IncomingMessage, ServerResponse } from 'node:http';
import type * as v from 'valibot';
import { CommandError } from '#core';
import type { Limits } from './limits.js';
import type { Visitor } from './visitor.js';

/** One authenticated request. */
export interface Call {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly query: Readonly<Record<string, string>>;
  readonly visitor: Visitor;
  readonly limits: Limits;
  body<Output>(schema: v.GenericSchema<unknown, Output>): Promise<Output>;
  /** Counts the response as a connection until it closes. It throws if there are too many. */
  holdOpen(): void;
}

/**
 * Handlers by method and path, such as `GET /sessions/:session`. Each gets the path's parameters in
 * order. One that names `:session` is only called if the visitor may open that session.
 */
export type Routes = Readonly<
  Record<string, (call: Call, ...parameters: string[]) => Promise<void> | void>
>;

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new CommandError('invalid', 'The path holds a malformed escape.');
  }
}

export async function route(routes: Routes, path: string, call: Call): Promise<void> {
  const segments = path.replace(/\/$/, '').split('/');
  const allowed: string[] = [];
  for (const [key, handle] of Object.entries(routes)) {
    const [method = '', pattern = ''] = key.split(' ');
    const wanted = pattern.split('/');
    const fits = (segment: string, index: number): boolean =>
      wanted[index] === segment || wanted[index]?.startsWith(':') === true;
    if (wanted.length !== segments.length || !segments.every(fits)) continue;
    allowed.push(method);
    if (method !== call.request.method) continue;
    const sessionId = segments[wanted.indexOf(':session')];
    if (sessionId !== undefined) await call.visitor.require(decode(sessionId));
    return handle(
      call,
      ...segments.filter((_, index) => wanted[index]?.startsWith(':')).map(decode),
    );
  }
  if (allowed.length === 0) throw new CommandError('not-found', 'There is no such route.');
  call.response.setHeader('allow', allowed.join(', '));
  throw new CommandError('method', `This route takes ${allowed.join(' or ')}.`);
}
