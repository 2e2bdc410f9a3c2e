import { textDecoderFor } from '#core';

/** Turns chunks of bytes or text into text with LF line ends and no byte order mark. */
export class TextReader {
  #decoder: ReturnType<typeof textDecoderFor> | undefined;
  /** A first byte that came alone, and may be half of a byte order mark. */
  #held: Uint8Array = new Uint8Array();
  #isAtStart = true;
  #followsReturn = false;

  read(chunk: string | Uint8Array, contentType = ''): string {
    let text = typeof chunk === 'string' ? chunk : this.#decode(chunk, contentType);
    if (!text) return '';
    if (this.#isAtStart ? text[0] === '\uFEFF' : this.#followsReturn && text[0] === '\n') {
      text = text.slice(1);
    }
    this.#isAtStart = false;
    this.#followsReturn = text.endsWith('\r');
    return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  }

  end(): string {
    return this.read(this.#decoder?.decode() ?? textDecoderFor(this.#held).decode(this.#held));
  }

  #decode(chunk: Uint8Array, contentType: string): string {
    if (this.#decoder) return this.#decoder.decode(chunk, { stream: true });
    const start = this.#held.length > 0 ? Uint8Array.from([...this.#held, ...chunk]) : chunk;
    if (start.length < 2) {
      this.#held = Uint8Array.from(start);
      return '';
    }
    // Browsers read SSE and JSON as UTF-8 whatever the label, so a wrong 8-bit one goes unnoticed.
    const isAlwaysUtf8 = /event-stream|json/.test(contentType) && !contentType.includes('utf-16');
    this.#decoder = textDecoderFor(start, isAlwaysUtf8 ? {} : { contentType });
    return this.#decode(start, contentType);
  }
}
