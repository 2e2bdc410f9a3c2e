// Reads a call's input while it streams. The parser is given each character once, and a result
// copies only the objects and arrays that are still open, so what is finished keeps its reference.
import { JSONParser, type ParsedElementInfo } from '@streamparser/json';
import { limits } from '#core';

/** Copying a wide array takes time, so a long input is read again once it has grown by this much. */
const leastGrowth = 1 / 200;

function withEntry(container: unknown, key: ParsedElementInfo['key'], value: unknown): unknown {
  const entry = key === undefined || value === undefined ? {} : { [key]: value };
  return Array.isArray(container)
    ? Object.assign([...container], entry)
    : { ...(container as object), ...entry };
}

function snapshotOf({ value, key, parent, stack }: ParsedElementInfo): unknown {
  if (!parent) return value;
  // The first entry of the stack stands for what is around the whole input.
  return stack
    .slice(1)
    .reduceRight(
      (inner, outer) => withEntry(outer.value, outer.key, inner),
      withEntry(parent, key, value),
    );
}

export class PartialInput {
  #parser = this.#createParser();
  #text = '';
  #progress: ParsedElementInfo | undefined;
  #value: unknown;
  #isBroken = false;

  /** The value of the text so far. Once that stops being JSON, it is the last value that was. */
  read(text: string): unknown {
    const added = text.length - this.#text.length;
    if (added >= 0 && added <= this.#text.length * leastGrowth) return this.#value;
    if (!text.startsWith(this.#text)) {
      this.#parser = this.#createParser();
      this.#text = '';
      this.#progress = this.#value = undefined;
      this.#isBroken = false;
    }
    // Half of a surrogate pair waits for the other half.
    const delta = text.slice(this.#text.length).replace(/[\ud800-\udbff]$/, '');
    this.#text = text.slice(0, this.#text.length + delta.length);
    try {
      if (this.#isBroken) return this.#value;
      this.#parser.write(delta);
      this.#value = this.#progress && snapshotOf(this.#progress);
    } catch {
      this.#isBroken = true;
    }
    return this.#value;
  }

  #createParser(): JSONParser {
    const parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true });
    parser.onValue = (progress) => {
      if (progress.stack.length > limits.jsonDepth)
        throw new RangeError('It is nested too deeply.');
      this.#progress = progress;
    };
    return parser;
  }
}
