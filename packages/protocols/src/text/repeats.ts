/** Follows a streamed text, to tell its last piece from a closing event that sends all of it again. */
export class Repeats {
  #text = '';
  #pieces = 0;

  get isEmpty(): boolean {
    return this.#pieces === 0;
  }

  get isInPieces(): boolean {
    return this.#pieces > 1;
  }

  /** Notes a piece, and gives it back. */
  add<T>(piece: T): T {
    if (piece === '' || (typeof piece !== 'string' && typeof piece !== 'number')) return piece;
    this.#text += piece;
    this.#pieces++;
    return piece;
  }

  /** What a closing text adds, if it repeats the text so far. Undefined if it does not. */
  restOf(closing: unknown): string | undefined {
    const sent = this.#text.trim();
    const whole = typeof closing === 'string' ? closing.trimStart() : '';
    if (!sent || !whole.startsWith(sent)) return undefined;
    if (whole.trimEnd() === sent) return '';
    // One piece is too little to go by, since the next may begin with the same letters.
    return this.isInPieces ? whole.slice(this.#text.trimStart().length) : undefined;
  }

  /** Notes a piece that may be a repeat if it is the last, and gives what is new in it. */
  next(piece: unknown, isLast: unknown): unknown {
    return this.add((isLast ? this.restOf(piece) : undefined) ?? piece);
  }
}
