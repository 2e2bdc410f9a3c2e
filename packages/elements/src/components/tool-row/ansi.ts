export interface AnsiSpan {
  readonly text: string;
  /** Such as `red bold`. */
  readonly classes: string;
}

/** By ANSI number. Black and white are the text's own tones, so they can be read in any theme. */
const colors = ['gray', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', ''];
const attributes: Record<number, string> = { 1: 'bold', 2: 'dim', 3: 'italic', 4: 'underline' };

/** A control sequence, a title or link, or another escape. At the end, any may be unfinished. */
const escapes =
  // eslint-disable-next-line no-control-regex -- Control characters are what it is for.
  /\x1b(?:\[([0-?]*)[ -/]*([@-~]|$)|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)|[\0-\x08\x0e-\x1f]/g;

/** The nearest of the eight colours. Exact ones would be unreadable on some backgrounds. */
function nearest(channels: readonly number[]): string | undefined {
  const [low, high] = [Math.min(...channels), Math.max(...channels)];
  if (high - low < 40) return high < 170 ? 'gray' : '';
  const bits = channels.map((channel, index) => (channel > (low + high) / 2 ? 1 << index : 0));
  return colors[bits.reduce((sum, bit) => sum + bit)];
}

/** Takes the arguments of code 38 or 48 off the list. */
function extendedColor(codes: number[]): string | undefined {
  if (codes.shift() === 2) return nearest([0, 0, 0].map(() => codes.shift() ?? 0));
  const index = codes.shift() ?? 0;
  if (index < 16) return colors[index % 8];
  if (index > 231) return index < 248 ? 'gray' : '';
  return nearest([36, 6, 1].map((place) => (Math.floor((index - 16) / place) % 6) * 51));
}

class Pen {
  #color: string | undefined;
  readonly #attributes = new Set<string | undefined>();

  get classes(): string {
    return [this.#color, ...this.#attributes].filter(Boolean).join(' ');
  }

  apply(parameters: string): void {
    const codes = parameters.split(/;|:+/).map(Number);
    for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
      if (code === 0) this.#attributes.clear();
      if (code === 22) this.#attributes.delete('bold');
      if (code === 0 || code === 39) this.#color = undefined;
      else if (code <= 4) this.#attributes.add(attributes[code]);
      else if (code >= 22 && code <= 24) this.#attributes.delete(attributes[code - 20]);
      else if (code === 38) this.#color = extendedColor(codes);
      else if (code === 48) extendedColor(codes);
      else if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97)) {
        this.#color = colors[code % 10];
      }
    }
  }
}

/** Terminal output as coloured spans. A lone CR starts its line again, as progress bars expect. */
export function parseAnsi(output: string): AnsiSpan[] {
  const spans: AnsiSpan[] = [];
  const pen = new Pen();
  const add = (text: string): void => {
    const { classes } = pen;
    const last = spans.at(-1);
    if (last?.classes === classes) spans[spans.length - 1] = { classes, text: last.text + text };
    else if (text) spans.push({ classes, text });
  };
  const lines = output.split('\n').map((line) => line.split('\r').findLast(Boolean) ?? '');
  const text = lines.join('\n');
  let position = 0;
  for (const match of text.matchAll(escapes)) {
    add(text.slice(position, match.index));
    position = match.index + match[0].length;
    if (match[2] === 'm') pen.apply(match[1] ?? '');
  }
  add(text.slice(position));
  return spans;
}
