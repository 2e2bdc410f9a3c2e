import { textOfFile, type Attachment } from '#core';

/** A file in one of the forms that models take. `base64` is absent for one with its own address. */
export type ModelFile =
  | { kind: 'image' | 'pdf'; mediaType: string; url: string; base64?: string }
  | { kind: 'text'; text: string };

/** What the history functions can give to a model, as a host's `capabilities.fileTypes`. */
export const modelFileTypes: readonly string[] = [
  'text/*',
  'image/png',
  'image/jpeg',
  'image/gif',
  'image/webp',
  'application/pdf',
];

const imageTypes = /^image\/(png|jpeg|gif|webp)$/;

function bytesIn(data: string, isBase64: boolean): Uint8Array {
  const binary = isBase64
    ? atob(data)
    : Array.from(new TextEncoder().encode(data), (byte) => String.fromCharCode(byte))
        .join('')
        .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return Uint8Array.from(binary, (char) => char.charCodeAt(0));
}

/** Browsers label source files with all sorts of types, or none, so the content decides. */
function textIn(data: string, isBase64: boolean): string | undefined {
  try {
    return textOfFile(bytesIn(data, isBase64));
  } catch {
    // It is not base64 after all.
    return undefined;
  }
}

/** A file that no model takes becomes a line that names it, so that the model knows of it. */
export function modelFileOf({ url, name, mediaType: stated }: Attachment): ModelFile {
  const mediaType = stated.toLowerCase().replace(/;.*/, '').replace('/jpg', '/jpeg');
  const header = /^data:[^,]*,/i.exec(url)?.[0];
  const data = header && url.slice(header.length);
  const isBase64 = /;base64,$/i.test(header ?? '');
  const isRemote = /^https?:/i.test(url);
  const isImage = imageTypes.test(mediaType) || (isRemote && mediaType === 'image/*');
  if ((isImage || mediaType === 'application/pdf') && (isRemote || (isBase64 && data))) {
    return { kind: isImage ? 'image' : 'pdf', mediaType, url, base64: data };
  }
  const label = JSON.stringify(name ?? 'attachment');
  const text = data === undefined ? undefined : textIn(data, isBase64);
  if (text !== undefined) return { kind: 'text', text: `<file name=${label}>\n${text}\n</file>` };
  const where = isRemote ? `is at ${url}` : 'cannot be shown';
  return { kind: 'text', text: `[The attached file ${label} (${mediaType}) ${where}.]` };
}
