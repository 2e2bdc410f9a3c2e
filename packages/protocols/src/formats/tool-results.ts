import type { EventOf } from '#core';
import { object, string, stringify } from '../json.js';

/** A result made only of text blocks is that text, so that it never shows as raw JSON. */
export function unwrapText(content: unknown): unknown {
  if (!Array.isArray(content) || content.length === 0) return content;
  const blocks = content.map(object);
  const isText = blocks.every(({ type, text }) => type === 'text' && typeof text === 'string');
  return isText ? blocks.map(({ text }) => text).join('\n') : content;
}

export function toolEnd(callId: string, content: unknown, isError: unknown): EventOf<'tool.end'> {
  const output = unwrapText(content) ?? undefined;
  if (!isError) return { type: 'tool.end', callId, output };
  const error = string(object(output).message) ?? string(stringify(output)) ?? 'The tool failed.';
  return { type: 'tool.end', callId, error };
}
