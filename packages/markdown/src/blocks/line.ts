/** What is left of a line as container markers are taken from it. Tabs stop at every fourth column. */
export class Line {
  /** Columns of white space before `text`. */
  indent = 0;
  /** The rest, from its first visible character. */
  text = '';
  #space = '';
  #column = 0;

  constructor(source: string) {
    this.#measure(source);
  }

  get isBlank(): boolean {
    return this.text === '';
  }

  /** The rest, with its indentation. */
  get rest(): string {
    return this.#space + this.text;
  }

  /** Takes the indentation and a marker of this many characters. */
  takeMarker(length: number): void {
    this.#column += this.indent + length;
    this.#measure(this.text.slice(length));
  }

  /** Takes up to this many columns of indentation. What is left of a split tab becomes spaces. */
  takeIndent(columns: number): void {
    const taken = Math.min(columns, this.indent);
    const target = this.#column + taken;
    let index = 0;
    while (this.#column < target) this.#column += widthAt(this.#space[index++], this.#column);
    this.#space = ' '.repeat(this.#column - target) + this.#space.slice(index);
    this.#column = target;
    this.indent -= taken;
  }

  #measure(source: string): void {
    let index = 0;
    this.indent = 0;
    while (source[index] === ' ' || source[index] === '\t') {
      this.indent += widthAt(source[index++], this.#column + this.indent);
    }
    this.#space = source.slice(0, index);
    this.text = source.slice(index);
  }
}

const widthAt = (character: string | undefined, column: number): number =>
  character === '\t' ? 4 - (column % 4) : 1;
