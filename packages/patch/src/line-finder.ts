import { Refusal } from './refusal.js';

/** Real patches need a few comparisons a line. Only very repetitive text comes near this. */
const maxComparisons = 20_000_000;

/** Finds runs of lines in one file. */
export class LineFinder {
  readonly #path: string;
  readonly #lines: readonly string[];
  #positions: Map<string, number[]> | undefined;
  #comparisons = 0;

  constructor(path: string, lines: readonly string[]) {
    this.#path = path;
    this.#lines = lines;
  }

  matchesAt(run: readonly string[], at: number): boolean {
    if (at < 0 || at + run.length > this.#lines.length) return false;
    const mismatch = run.findIndex((text, offset) => this.#lines[at + offset] !== text);
    this.#spend(mismatch < 0 ? run.length : mismatch + 1);
    return mismatch < 0;
  }

  /**
   * The lines from `from` on that an envelope's `@@` line names: by their text, whatever their
   * indentation, or else by their first words, as `class Cart` names `class Cart(Base):`.
   */
  named(anchor: string, from: number): number[] {
    const whole: number[] = [];
    const begun: number[] = [];
    this.#spend(this.#lines.length - from);
    for (let index = from; index < this.#lines.length; index++) {
      const text = this.#lines[index]?.trim() ?? '';
      if (text === anchor) whole.push(index);
      else if (text.startsWith(anchor) && !/^\w\w/.test(text.slice(anchor.length - 1)))
        begun.push(index);
    }
    return whole.length > 0 ? whole : begun;
  }

  #spend(comparisons: number): void {
    this.#comparisons += comparisons;
    if (this.#comparisons > maxComparisons) {
      throw new Refusal('too-large', `${this.#path} is too repetitive to search for these hunks.`);
    }
  }

  /** Up to two places from `from` on where the run occurs, which is enough to tell one from several. */
  find(run: readonly string[], from = 0): number[] {
    if (run.length === 0) return this.#lines.length === 0 ? [0] : [0, 1];
    const { offset, positions } = run
      .map((text, offset) => ({ offset, positions: this.#positionsOf(text) }))
      .reduce((rarest, line) => (line.positions.length < rarest.positions.length ? line : rarest));
    const places: number[] = [];
    for (const position of positions) {
      const at = position - offset;
      if (at < from) this.#spend(1);
      else if (this.matchesAt(run, at)) places.push(at);
      if (places.length === 2) break;
    }
    return places;
  }

  /** The first line of the run that is nowhere in the file. */
  firstMissing(run: readonly string[]): string | undefined {
    return run.find((text) => this.#positionsOf(text).length === 0);
  }

  #positionsOf(text: string): readonly number[] {
    if (!this.#positions) {
      this.#positions = new Map();
      for (const [position, line] of this.#lines.entries()) {
        const known = this.#positions.get(line);
        if (known) known.push(position);
        else this.#positions.set(line, [position]);
      }
    }
    return this.#positions.get(text) ?? [];
  }
}
