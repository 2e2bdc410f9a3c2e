// Finds out what a file that the user has chosen is, and whether the host could read it.
// This loads with the first file.
import { textOfFile, type Attachment } from '#core';
import type { Upload } from './attachments.js';

/** Kinds that are sent as they are, whatever their bytes look like. */
const isMedia = ({ type }: File): boolean => /^(image|audio)\/|^application\/pdf$/.test(type);

const bytesOf = async (file: File, count: number): Promise<Uint8Array> =>
  new Uint8Array(await file.slice(0, count).arrayBuffer());

/** Systems give source files no type or a wrong one: `.ts` is called a video. */
export async function mediaTypeOf(file: File): Promise<string> {
  if (isMedia(file) || /^text\/|^application\/json$/.test(file.type)) return file.type;
  const isText = textOfFile(await bytesOf(file, 4096), { isPartial: true }) !== undefined;
  return isText ? 'text/plain' : file.type || 'application/octet-stream';
}

/** It was saved as text, in whichever encoding: its type or name says so, or it has no control bytes. */
function isMeantAsText(file: File, bytes: Uint8Array): boolean {
  if (file.type.startsWith('text/') || /\.(csv|tsv|txt)$/i.test(file.name)) return true;
  return !isMedia(file) && bytes.subarray(0, 4096).every((byte) => byte > 8);
}

/**
 * Why the host could not read a file, going by its `fileTypes` and by the first `most` bytes. A host
 * that names no types takes any kind, but text must still be UTF-8.
 */
export async function faultIn(
  file: File,
  fileTypes: readonly string[] | undefined,
  most: number,
): Promise<'fileNotUtf8' | 'fileKindUnreadable' | undefined> {
  const takes = (type: string): boolean =>
    !fileTypes || fileTypes.includes(type) || fileTypes.includes(type.replace(/\/.*/, '/*'));
  if (isMedia(file) && takes(file.type)) return undefined;
  const bytes = await bytesOf(file, most);
  if (textOfFile(bytes, { isPartial: file.size > most }) !== undefined)
    return takes('text/plain') || takes(file.type) ? undefined : 'fileKindUnreadable';
  if (isMeantAsText(file, bytes) && (takes('text/plain') || takes(file.type))) return 'fileNotUtf8';
  return takes(file.type) ? undefined : 'fileKindUnreadable';
}

/** An address that is only a path would mean nothing to a server or a model. */
export async function uploadedFile(
  file: File,
  stored: Awaited<ReturnType<Upload>>,
): Promise<Attachment> {
  const { url, mediaType, name } = stored ?? {};
  if (!url) throw new TypeError('The upload gave no "url".');
  return {
    url: new URL(url, document.baseURI).href,
    mediaType: mediaType || (await mediaTypeOf(file)),
    name: name || file.name,
  };
}
