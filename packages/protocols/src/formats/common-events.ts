// Notices, plans, results and files, which several protocols give in much the same way.
import type { Attachment, EventOf, PlanPart } from '#core';
import { object, objects, string, stringify } from '../json.js';

export const compactionNotice = (summary?: unknown): EventOf<'notice'> => ({
  type: 'notice',
  topic: 'compaction',
  text: 'Earlier messages were summarised.',
  detail: string(summary),
});

export const warning = (text: string, topic?: string): EventOf<'notice'> => ({
  type: 'notice',
  level: 'warning',
  topic,
  text,
});

export const planEntriesOf = (items: unknown): PlanPart['entries'] =>
  objects(items).map(({ content, text, status, completed }) => ({
    text: string(content ?? text) ?? '',
    status:
      completed === true || status === 'completed'
        ? 'done'
        : status === 'in_progress'
          ? 'in-progress'
          : 'pending',
  }));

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

/** A file from its address, or from its content in base64. Undefined if it has neither. */
export function attachmentOf(file: {
  url?: unknown;
  base64?: unknown;
  mediaType?: unknown;
  name?: unknown;
}): Attachment | undefined {
  const [address, base64, name] = [file.url, file.base64, file.name].map(string);
  const stated = /^data:([^;,]+)/.exec(address ?? '')?.[1];
  const mediaType = stated ?? string(file.mediaType) ?? 'application/octet-stream';
  const url = address ?? (base64 && `data:${mediaType};base64,${base64}`);
  return url ? { url, mediaType, ...(name && { name }) } : undefined;
}

export function textFileOf(text: unknown, name: unknown): Attachment | undefined {
  // Passing through UTF-8 mends half a surrogate pair, on which `encodeURIComponent` throws.
  const content = new TextDecoder().decode(new TextEncoder().encode(string(text)));
  return attachmentOf({
    url: `data:text/plain;charset=utf-8,${encodeURIComponent(content)}`,
    name,
  });
}
