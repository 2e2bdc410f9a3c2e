const entriesKept = 200;

/** Walks back and forth through what was sent, as a shell does, and keeps the draft meanwhile. */
export class PromptHistory {
  /** What was sent from this field, including commands that never became messages. */
  #sent: string[] = [];
  #walk: { entries: string[]; index: number } | undefined;

  add(text: string): void {
    this.#sent = [...this.#sent, text].slice(-entriesKept);
    this.#walk = undefined;
  }

  /** Whether the field holds a recalled entry, as it was recalled. */
  isAt(text: string): boolean {
    return this.#walk?.entries[this.#walk.index] === text;
  }

  /** The text one step away from `current`, or undefined at either end. */
  step(direction: 1 | -1, current: string, earlier: () => readonly string[]): string | undefined {
    if (!this.#walk) {
      const newestFirst = new Set([...earlier(), ...this.#sent].filter(Boolean).reverse());
      const entries = [...[...newestFirst].reverse(), current];
      this.#walk = { entries, index: entries.length - 1 };
    }
    const walk = this.#walk;
    walk.entries[walk.index] = current;
    const text = walk.entries[walk.index + direction];
    if (text !== undefined) walk.index += direction;
    // Back at the draft, the next walk starts afresh and sees any newer messages.
    if (walk.index === walk.entries.length - 1) this.#walk = undefined;
    return text;
  }
}
