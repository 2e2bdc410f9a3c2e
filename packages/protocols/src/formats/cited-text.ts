// Providers say where a cited claim ends by an offset into their text, each in a unit of its own.

/** The text of one reply so far, for turning such an offset into a source's `markBack`. */
export class CitedText {
  text = '';

  /** OpenAI counts code points. Undefined if the text has not come that far. */
  afterCodePoints(offset: unknown): number | undefined {
    if (typeof offset !== 'number' || offset <= 0) return undefined;
    let index = 0;
    for (let count = 0; count < offset; count++) {
      const point = this.text.codePointAt(index);
      if (point === undefined) return undefined;
      index += point > 0xffff ? 2 : 1;
    }
    return this.text.length - index;
  }

  /** Gemini counts bytes of UTF-8, from the start of a part that a stream does not mark. */
  afterBytes(offset: unknown, claim = ''): number | undefined {
    const { text } = this;
    const bytes =
      typeof offset === 'number' && offset > 0
        ? new Uint8Array(Math.min(offset, 3 * text.length))
        : undefined;
    const stated = bytes && new TextEncoder().encodeInto(text, bytes).read;
    if (stated && text.endsWith(claim, stated)) return text.length - stated;
    const found = claim ? text.lastIndexOf(claim) : -1;
    return found < 0 ? undefined : text.length - found - claim.length;
  }
}
