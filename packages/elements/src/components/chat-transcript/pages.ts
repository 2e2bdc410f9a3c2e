import type { ReactiveController, ReactiveElement } from 'lit';
import type { Message } from '#core';

const pageSize = 100;
/** Enough to fill a tall window with short messages at the first paint. */
const awakeAtFirst = 8;
const fillPauseMs = 16;

export interface Page {
  /** Stays the same when older messages are added in front. */
  readonly number: number;
  readonly messages: readonly Message[];
}

/** The positions of the children that are within a screen of the view, searched from the end. */
function* nearView({ children }: Element, view: DOMRect): Generator<[number, Element]> {
  for (let index = children.length - 1; index >= 0; index--) {
    const child = children[index] as Element;
    const { top, bottom } = child.getBoundingClientRect();
    if (bottom <= view.top - view.height) return;
    if (top < view.bottom + view.height) yield [index, child];
  }
}

/**
 * Keeps a long conversation cheap. A page of messages starts as an empty box, and is filled with
 * plain text in a spare moment, so that the browser's search and screen readers reach all of it.
 * A message wakes, and is drawn in full, when it comes near the view.
 */
export class Pages implements ReactiveController {
  all: readonly Page[] = [];
  /** On paper, every message is awake. */
  isPrinting = false;

  readonly #host: ReactiveElement;
  readonly #filled = new Set<number>();
  readonly #awake = new Set<string>();
  /** The first message of page 0. */
  #originId: string | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  /** Grows whenever there is something new to draw of the same messages. */
  get progress(): number {
    return this.isPrinting ? Infinity : this.#filled.size + this.#awake.size;
  }

  isFilled({ number }: Page): boolean {
    return this.isPrinting || this.#filled.has(number);
  }

  isAwake({ id }: Message): boolean {
    return this.isPrinting || this.#awake.has(id);
  }

  /** The same, for one page. */
  progressOf(page: Page): number {
    return this.isFilled(page) ? page.messages.filter((m) => this.isAwake(m)).length : -1;
  }

  forget(): void {
    this.#originId = undefined;
    this.#filled.clear();
    this.#awake.clear();
  }

  show(messages: readonly Message[]): void {
    let origin = messages.findIndex(({ id }) => id === this.#originId);
    if (origin < 0) {
      // This is another conversation, or another branch from its very start.
      origin = 0;
      this.forget();
      this.#originId = messages[0]?.id;
    }
    const before = new Map(this.all.map((page) => [page.number, page]));
    const pages: Page[] = [];
    const first = Math.floor(-origin / pageSize);
    for (let number = first; Math.max(0, origin + number * pageSize) < messages.length; number++) {
      const start = origin + number * pageSize;
      const held = messages.slice(Math.max(0, start), start + pageSize);
      const old = before.get(number);
      const isSame =
        old?.messages.length === held.length && held.every((m, i) => m === old.messages[i]);
      pages.push(old && isSame ? old : { number, messages: held });
    }
    this.all = pages;
    for (const { id } of messages.slice(-awakeAtFirst)) this.#awake.add(id);
    for (const page of pages.slice(-2)) {
      if (page.messages.some((message) => this.isAwake(message))) this.#filled.add(page.number);
    }
  }

  /** Wakes one message, wherever it is. Returns whether it is shown. */
  wake(messageId: string): boolean {
    const page = this.all.findLast(({ messages }) => messages.some(({ id }) => id === messageId));
    if (!page) return false;
    this.#filled.add(page.number);
    this.#awake.add(messageId);
    return true;
  }

  /** Fills and wakes whatever is within a screen of the view. */
  wakeNear(scroller: Element, content: Element): void {
    if (this.isPrinting) return;
    const view = scroller.getBoundingClientRect();
    const before = this.progress;
    for (const [index, element] of nearView(content, view)) {
      const page = this.all[index];
      if (!page) continue;
      this.#filled.add(page.number);
      for (const [position] of nearView(element, view)) {
        const message = page.messages[position];
        if (message) this.#awake.add(message.id);
      }
    }
    if (this.progress > before) this.#host.requestUpdate();
  }

  hostUpdated(): void {
    const next = this.all.findLast((page) => !this.isFilled(page));
    if (!next || this.#timer !== undefined || !this.#host.isConnected) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#filled.add(next.number);
      this.#host.requestUpdate();
    }, fillPauseMs);
  }

  hostDisconnected(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
