// What an application gives the elements, or does to them. A function here that takes an element
// is for `run`, and may return a function that undoes it.
import type { Message, NewMessage, Part } from '#core';
import {
  applyTheme,
  registerFenceRenderer,
  type ChatTranscript,
  type MentionSource,
  type MessageAction,
  type PromptComposer,
  type Theme,
  type Upload,
} from '#elements';

interface Streams extends HTMLElement {
  streaming: boolean;
  appendText(delta: string): void;
}

/** Streams a text into an element, a few characters at a time. */
export function typeOut(element: Streams, text: string, size = 6, everyMs = 25): () => void {
  let sent = 0;
  const timer = setInterval(() => {
    element.appendText(text.slice(sent, (sent += size)));
    element.streaming = sent < text.length;
    if (!element.streaming || !element.isConnected) clearInterval(timer);
  }, everyMs);
  return () => clearInterval(timer);
}

/** Sends a text in bursts, as a proxy that buffers does. */
export function sendInBursts(element: Streams, text: string): () => void {
  return typeOut(element, text, 60, 250);
}

/** One reply in which the agent says a line and runs a command, again and again. */
export function longReply(steps: number): Message {
  const parts = Array.from({ length: steps }, (_, step): Part[] => [
    { type: 'text', id: String(2 * step), text: `Checking order ${step + 1}.` },
    {
      type: 'tool',
      id: String(2 * step + 1),
      callId: `call-${step}`,
      name: 'exec',
      input: { command: `node check.js ${step + 1}` },
      state: 'done',
      output: 'The total is right.',
    },
  ]).flat();
  return { id: 'long', parentId: null, role: 'assistant', parts, outcome: 'done' };
}

/** Draws each `progress` fence on the page as a bar. */
export function drawProgressFences(): () => void {
  return registerFenceRenderer('progress', (container) => {
    const bar = container.appendChild(document.createElement('progress'));
    bar.ariaLabel = 'Upload';
    return { update: ({ code }) => void (bar.value = Number(code) || 0) };
  });
}

export function setTheme(element: HTMLElement, theme: Theme): void {
  applyTheme(theme, element);
}

/** Scrolls as a reader would. */
export function scrollUp({ shadowRoot }: ChatTranscript): void {
  setTimeout(() => shadowRoot?.querySelector('[part=scroller]')?.scrollTo({ top: 0 }), 300);
}

/** Drops two files, as a user would. */
export function dropFiles(composer: PromptComposer): void {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File(['error '.repeat(900)], 'build.log', { type: 'text/plain' }));
  dataTransfer.items.add(new File(['PK'], 'backup.zip', { type: 'application/zip' }));
  setTimeout(() => composer.dispatchEvent(new DragEvent('drop', { dataTransfer })));
}

export function longChat(length: number, answer: string): NewMessage[] {
  return Array.from({ length }, (_, index) => ({
    id: String(index),
    role: index % 2 ? 'assistant' : 'user',
    parts: [{ type: 'text', id: '0', text: index % 2 ? answer : `Question ${index / 2 + 1}` }],
  }));
}

const products = [
  { id: 'ridge', label: 'Ridge boots', detail: 'Waterproof, wide fit' },
  { id: 'scree', label: 'Scree shoes', detail: 'For dry trails' },
  { id: 'fell', label: 'Fell socks', detail: 'Merino' },
];

export const mentions: MentionSource[] = [
  {
    trigger: '@',
    search: (query) =>
      products.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase())),
  },
];

/** Takes three seconds, and refuses a file of over a megabyte. */
export const upload: Upload = async (file, { signal, onProgress }) => {
  for (let step = 1; step <= 10; step++) {
    await new Promise((resolve) => setTimeout(resolve, 300));
    signal.throwIfAborted();
    onProgress(step / 10);
    if (file.size > 1_000_000) throw new Error('The limit is 1 MB.');
  }
  return { url: URL.createObjectURL(file) };
};

export const actions: MessageAction[] = [
  { id: 'save', label: 'Save', icon: 'M4 2.5h8v11l-4-3-4 3z', run: () => undefined },
  {
    id: 'ticket',
    label: 'Open a ticket',
    roles: ['assistant'],
    run: () => Promise.reject(new Error('Sign in to open a ticket.')),
  },
];
