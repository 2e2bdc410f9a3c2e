import type { Attachment } from '#core';
import { string } from '../json.js';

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
