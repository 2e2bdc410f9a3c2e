import { Lexer, type Links } from 'marked';
import { isLegend } from './leniencies/blocks.js';

export type Definition = Links[string];

/** Footnotes share the table of links: no link's label can start with a bracket. */
export const footnoteKey = (label: string): string => `[${label.toLowerCase()}`;

let tokenizer: Lexer['tokenizer'] | undefined;

/** Calls `found` for each link definition at the start of a paragraph, and returns the rest. */
export function afterDefinitions(
  source: string,
  found?: (label: string, definition: Definition, source: string) => void,
): string {
  tokenizer ??= new Lexer({ gfm: true }).tokenizer;
  for (let token; source[0] === '[' && (token = tokenizer.def(source));) {
    if (isLegend(token.tag, token.href)) break;
    found?.(token.tag, { href: token.href, title: token.title }, token.raw);
    source = source.slice(token.raw.length + 1);
  }
  return source;
}

/** The link definitions and footnotes of one message. The first of a label wins. */
export class Definitions {
  readonly links: Links = Object.create(null);
  /** Labels that came or went since a view last emptied this set. */
  readonly changed = new Set<string>();
  readonly #labels: string[] = [];

  get count(): number {
    return this.#labels.length;
  }

  add(label: string, definition: Definition): void {
    if (label in this.links) return;
    this.links[label] = definition;
    this.#labels.push(label);
    this.changed.add(label);
  }

  /** Forgets all but the first `count`. */
  truncate(count: number): void {
    for (const label of this.#labels.splice(count)) {
      Reflect.deleteProperty(this.links, label);
      this.changed.add(label);
    }
  }
}
