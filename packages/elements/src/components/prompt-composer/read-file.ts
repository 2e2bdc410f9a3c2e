import { textOfFile, type Attachment } from '#core';

/** Systems give source files no type or a wrong one: `.ts` is called a video. */
async function mediaTypeOf(file: File): Promise<string> {
  if (/^(image|text|audio)\/|^application\/(pdf|json)$/.test(file.type)) return file.type;
  const start = new Uint8Array(await file.slice(0, 4096).arrayBuffer());
  if (textOfFile(start, { isPartial: true }) !== undefined) return 'text/plain';
  return file.type || 'application/octet-stream';
}

export async function readFile(file: File): Promise<Attachment> {
  const mediaType = await mediaTypeOf(file);
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file.slice(0, file.size, mediaType));
  });
  return { url, mediaType, name: file.name };
}
