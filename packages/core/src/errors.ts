import type { RunError } from './model/conversation.js';

/** The message and code of anything that can be thrown. */
export function describeError(error: unknown): RunError {
  const { message, code } = Object(error) as { message?: unknown; code?: unknown };
  const text = typeof error === 'string' ? error : message;
  return {
    message: typeof text === 'string' && text ? text : 'An unknown error occurred.',
    ...(typeof code === 'string' && { code }),
  };
}
