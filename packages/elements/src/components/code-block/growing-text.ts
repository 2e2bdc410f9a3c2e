/** A text that is set whole or appended to, and what has changed since it was last drawn. */
export class GrowingText {
  #taken = '';
  #added = '';
  /** A whole text that was set and has yet to be compared, which is done once per update. */
  #assigned?: string;

  get value(): string {
    return (this.#assigned ?? this.#taken) + this.#added;
  }

  set value(text: string) {
    this.#assigned = text;
    this.#added = '';
  }

  append(delta: string): void {
    this.#added += delta;
  }

  /** What to add to the text as last taken or, if it was `replaced`, the whole new text. */
  take(): { text: string; replaced: boolean } {
    const taken = this.#taken;
    const added = this.#added;
    const assigned = this.#assigned;
    this.#taken = this.value;
    this.#added = '';
    this.#assigned = undefined;
    if (assigned === undefined) return { text: added, replaced: false };
    const replaced = this.#taken.slice(0, taken.length) !== taken;
    return { text: this.#taken.slice(replaced ? 0 : taken.length), replaced };
  }
}
