/** A browser may read the file some time after the click, as when it asks where to put it. */
const KEPT_MS = 60_000;

/** Has the browser download a text as a UTF-8 file of this name. */
export function saveFile(name: string, text: string, type = 'application/octet-stream'): void {
  const link = document.createElement('a');
  // With a type such as text/plain, some browsers would add an extension of their own.
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}
