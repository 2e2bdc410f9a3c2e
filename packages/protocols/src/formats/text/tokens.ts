// Bare tokens on SSE data lines. How the server writes them shows only over several of them.
import type { TextKind } from '#core';
import type { Output } from '../../decode/output.js';
import type { Frame } from '../../framing/frame.js';

/** After this many tokens, the reading stands. */
const sampleSize = 16;

/** Writes tokens as they come, and writes the first ones again if later ones change their reading. */
export class Tokens {
  readonly #output: Output;
  readonly #sample: [Frame, TextKind][] = [];
  /** JSON strings, less tokens that cannot be JSON. Numbers and flags could be either. */
  #lead = 0;
  /** Blank lines that the server puts between all events are not line breaks of the text. */
  #spacing = Infinity;

  constructor(output: Output) {
    this.#output = output;
  }

  get isEmpty(): boolean {
    return this.#sample.length === 0;
  }

  /** The server writes its tokens as they are, and not as JSON strings. */
  get areBare(): boolean {
    return !this.isEmpty && this.#lead <= 0;
  }

  /** Gives the token as text. */
  write(frame: Frame, kind: TextKind): string {
    if (this.#sample.length < sampleSize) this.#learn(frame, kind);
    return this.#put(frame, kind);
  }

  #learn(frame: Frame, kind: TextKind): void {
    const shown = (): string => this.#sample.map(([earlier]) => this.#textOf(earlier)).join('');
    const before = shown();
    if (typeof frame.value === 'string') this.#lead++;
    else if (!/^(-?[\d.]+|true|false|null)$/.test(frame.text)) this.#lead--;
    const spacing = frame.followsEmptyData ? 0 : frame.blankLines;
    this.#spacing = Math.min(this.#spacing, spacing ?? Infinity);
    if (shown() !== before) {
      this.#output.emit({ type: 'part.retract' });
      for (const earlier of this.#sample) this.#put(...earlier);
    }
    this.#sample.push([frame, kind]);
  }

  #put(frame: Frame, kind: TextKind): string {
    const text = this.#textOf(frame);
    this.#output.delta(kind, text);
    return text;
  }

  #textOf({ text, value, blankLines = 0 }: Frame): string {
    if (this.#lead > 0) return typeof value === 'string' ? value : text;
    return '\n'.repeat(Math.max(0, blankLines - this.#spacing)) + text;
  }
}
