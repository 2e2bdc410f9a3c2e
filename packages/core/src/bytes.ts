// Where bytes become text: streams, attachments, fetched pages and files that people saved.
import { getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding-browser.js';

/**
 * A decoder for bytes that begin with `start`. As on the web, a byte order mark decides, then the
 * charset of the content type, and otherwise they are UTF-8.
 */
export function textDecoderFor(
  start: Uint8Array,
  { contentType = '', fatal = false } = {},
): { decode(bytes?: Uint8Array, options?: { stream?: boolean }): string } {
  const charset = /charset="?([\w-]+)/i.exec(contentType)?.[1] ?? '';
  return new TextDecoder(getBOMEncoding(start) ?? normalizeEncoding(charset) ?? 'utf-8', { fatal });
}

/** The text of a file, or undefined if it is binary. With `isPartial`, it may end inside a character. */
export function textOfFile(bytes: Uint8Array, { isPartial = false } = {}): string | undefined {
  try {
    const text = textDecoderFor(bytes, { fatal: true }).decode(bytes, { stream: isPartial });
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
