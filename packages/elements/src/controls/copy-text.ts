/**
 * Puts text on the clipboard, for a control in `host` that was just pressed. Rejects if it cannot.
 * A page on plain HTTP has no `navigator.clipboard`, and a frame may be refused its use.
 */
export async function copyText(text: string, host: Element): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch (error) {
    if (!copyByCommand(text, host.ownerDocument)) throw error;
  }
}

/** The older way. Answering its event leaves the focus and the selection where they are. */
function copyByCommand(text: string, page: Document): boolean {
  let isCopied = false;
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
    event.clipboardData?.setData('text/plain', text);
    isCopied = event.clipboardData !== null;
  };
  // Safari copies with nothing selected only if this event is cancelled.
  const allow = (event: Event): void => event.preventDefault();
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  page.addEventListener('beforecopy', allow, options);
  page.addEventListener('copy', fill, options);
  const isDone = page.execCommand('copy');
  listening.abort();
  return isDone && isCopied;
}
