/** Turns chunks of bytes or text into text with LF line ends and no byte order mark. */
export class TextReader {
  #decoder: TextDecoder | undefined;
  #firstByte: number | undefined;
  #isAtStart = true;
  #followsReturn = false;

  read(chunk: string | Uint8Array): string {
    let text = typeof chunk === 'string' ? chunk : this.#decode(chunk);
    if (!text) return '';
    if (this.#isAtStart ? text[0] === '\uFEFF' : this.#followsReturn && text[0] === '\n') {
      text = text.slice(1);
    }
    this.#isAtStart = false;
    this.#followsReturn = text.endsWith('\r');
    return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  }

  end(): string {
    if (this.#decoder) return this.read(this.#decoder.decode());
    const rest = this.#firstByte === undefined ? [] : [this.#firstByte];
    return this.read(new TextDecoder().decode(Uint8Array.from(rest)));
  }

  #decode(chunk: Uint8Array): string {
    if (this.#decoder) return this.#decoder.decode(chunk, { stream: true });
    const held = this.#firstByte === undefined ? [] : [this.#firstByte];
    const [first, second] = [...held, ...chunk.subarray(0, 2)];
    if (first === undefined || second === undefined) {
      this.#firstByte = first;
      return '';
    }
    this.#decoder = new TextDecoder(encodingOf(first, second));
    return this.#decode(Uint8Array.from(held)) + this.#decode(chunk);
  }
}

/** Windows shells save captures as UTF-16. Without its mark, the zero beside ASCII gives it away. */
function encodingOf(first: number, second: number): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}
