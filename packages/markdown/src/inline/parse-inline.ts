import type { Links, MarkedToken, Tokens } from 'marked';
import { footnoteKey } from '../definitions.js';
import { spansAsMeant } from '../leniencies/spans.js';
import { limits } from '../limits.js';
import { END } from './characters.js';
import { decodeEntities } from './entities.js';
import type { Inline, Styled } from './inline.js';
import { lexInline } from './lexer.js';
import { repair, withoutAmbiguousEnd } from './repair.js';
import { scanInline, type Atom } from './scan.js';
import { inlineTag } from './tags.js';

const BASE = 'https://relative.invalid';

/** The scheme that a browser would see, with its colon. A relative address counts as `https:`. */
const schemeOf = (address: string): string =>
  URL.canParse(address, BASE) ? new URL(address, BASE).protocol : '';

const isSafeLink = (address: string): boolean =>
  /^https?:\/\//.test(address) || /^(?:https?|mailto|tel):$/.test(schemeOf(address));

const isSafeImage = (address: string): boolean =>
  /^data:image\/(?:png|jpeg|gif|webp|avif)[;,]/i.test(address) ||
  (address !== '' && /^https?:$/.test(schemeOf(address)));

export interface InlineOptions {
  /** Whether the source may still grow, so that half-open syntax is drawn as if it were closed. */
  live: boolean;
  /** Whether the message may still grow, so that a footnote's text may be yet to come. */
  streaming: boolean;
  links: Links;
  /** Hears of each definition that was looked for. */
  onLabel(label: string): void;
}

const mayHoldSyntax = /[\\`*_~[<&$@\n\ue200-\ue206]|:\/\/|www\.|!$/;

/** An atom passes through marked as a tag, because no emphasis or link starts or ends inside one. */
const placeholderFor = (index: number): string => `<x y="\ufdd0${index}">`;
const placeholders = /<x y="\ufdd0(\d+)">/g;

/** Turns the source of a paragraph, heading or cell into nodes that are safe to draw. */
export function parseInline(written: string, options: InlineOptions): Inline[] {
  const isPlain = written.length > limits.run || !mayHoldSyntax.test(written);
  if (isPlain) return written ? [written] : [];
  const meant = spansAsMeant(written, options.live);
  const source = options.live ? withoutAmbiguousEnd(meant) : meant;
  const scan = scanInline(source, options.live);
  if (scan.isTooDeep) return [written];

  const { length, hidden, suffix } = options.live
    ? repair(source, scan)
    : { length: source.length, hidden: [], suffix: '' };
  const atoms = [...scan.atoms, ...hidden]
    .filter(({ end }) => end <= length)
    .sort((a, b) => a.start - b.start);
  let prepared = '';
  let position = 0;
  atoms.forEach(({ start, end, node }, index) => {
    prepared += source.slice(position, start) + (node ? placeholderFor(index) : '');
    position = end;
  });
  prepared += source.slice(position, length) + suffix;
  const tokens = lexInline(prepared, options.links, options.onLabel) as MarkedToken[];
  return new NodeBuilder(source, atoms, options).build(tokens);
}

const endsLine = (node: Inline | undefined): boolean =>
  typeof node === 'object' && (node.type === 'br' || (node.type === 'formula' && node.display));

function append(nodes: Inline[], node: Inline): void {
  const last = nodes.at(-1);
  // A line feed shows as a line break, and after these two the line has ended already.
  if (typeof node === 'string' && endsLine(last)) node = node.replace(/^ *\n/, ' ');
  if (typeof node === 'string' && typeof last === 'string') nodes[nodes.length - 1] = last + node;
  else if (node) nodes.push(node);
}

function textOf(node: Inline): string {
  if (typeof node === 'string') return node;
  if ('children' in node) return node.children.map(textOf).join('');
  if (node.type === 'image') return node.alt;
  return node.type === 'formula' ? node.tex : node.label;
}

class NodeBuilder {
  #isPastEnd = false;
  readonly #source: string;
  readonly #atoms: readonly Atom[];
  readonly #options: InlineOptions;

  constructor(source: string, atoms: readonly Atom[], options: InlineOptions) {
    this.#source = source;
    this.#atoms = atoms;
    this.#options = options;
  }

  build(tokens: readonly MarkedToken[]): Inline[] {
    const nodes: Inline[] = [];
    for (let index = 0, token; !this.#isPastEnd && (token = tokens[index]); index++) {
      const [, slash, written] = (token.type === 'html' && inlineTag.exec(token.raw)) || [];
      const type = written?.toLowerCase() as Styled['type'] | undefined;
      const end = type && !slash ? closingTagIndex(tokens, index, type) : undefined;
      if (type === 'br') {
        nodes.push({ type, children: [] });
      } else if (type && end) {
        nodes.push({ type, children: this.build(tokens.slice(index + 1, end)) });
        index = end;
      } else {
        this.#add(nodes, token);
      }
    }
    return nodes;
  }

  #childrenOf({ tokens }: Tokens.Generic): Inline[] {
    return this.build(tokens as MarkedToken[]);
  }

  #add(nodes: Inline[], token: MarkedToken): void {
    switch (token.type) {
      case 'em':
      case 'strong':
      case 'del':
        return append(nodes, { type: token.type, children: this.#childrenOf(token) });
      case 'codespan': {
        const text = this.#literal(token.text);
        return append(nodes, text && { type: 'code', children: [text] });
      }
      case 'br':
        return append(nodes, { type: 'br', children: [] });
      case 'escape':
        return append(nodes, token.text);
      case 'link':
        return this.#addLink(nodes, token);
      case 'image': {
        const alt = this.#childrenOf(token).map(textOf).join('');
        const src = this.#attribute(token.href);
        const title = this.#attribute(token.title) || undefined;
        return append(nodes, isSafeImage(src) ? { type: 'image', src, alt, title } : alt);
      }
      case 'html':
        return append(nodes, this.#atomOf(token.raw) ?? this.#literal(token.raw));
      default:
        return append(nodes, decodeEntities(this.#literal(token.raw)));
    }
  }

  #addLink(nodes: Inline[], token: Tokens.Link): void {
    const children = token.autolink ? [this.#literal(token.text)] : this.#childrenOf(token);
    const address = token.autolink ? this.#literal(token.href) : this.#attribute(token.href);
    // A browser would read a backslash as a slash.
    const href = address.replaceAll('\\', '%5C');
    if (this.#isPastEnd) {
      nodes.push({ type: 'link', children });
    } else if (isSafeLink(href)) {
      nodes.push({
        type: 'link',
        href,
        title: this.#attribute(token.title) || undefined,
        children,
      });
    } else if (token.autolink) {
      append(nodes, this.#literal(token.raw));
    } else {
      for (const child of children) append(nodes, child);
    }
  }

  #atomOf(tag: string): Inline | undefined {
    const node = tag[6] === '\ufdd0' ? this.#atoms[Number(tag.slice(7, -2))]?.node : undefined;
    if (typeof node !== 'object' || node.type !== 'note') return node;
    const { links, streaming, onLabel } = this.#options;
    const key = footnoteKey(node.label);
    onLabel(key);
    // Undefined, "[^a-z]" is more likely a pattern than a mark.
    return key in links || (streaming && /^\w+$/.test(node.label)) ? node : undefined;
  }

  #attribute(text: string | null | undefined): string {
    return text ? decodeEntities(this.#literal(text)) : '';
  }

  /** The text as it was written: with atoms put back, and without what repair added. */
  #literal(text: string): string {
    const end = text.indexOf(END);
    if (end >= 0) this.#isPastEnd = true;
    const shown = end < 0 ? text : text.slice(0, end);
    if (this.#atoms.length === 0) return shown;
    return shown.replace(placeholders, (_, index: string) => {
      const atom = this.#atoms[Number(index)];
      return this.#source.slice(atom?.start, atom?.end);
    });
  }
}

function closingTagIndex(
  tokens: readonly MarkedToken[],
  from: number,
  name: string,
): number | undefined {
  if (name === 'br') return undefined;
  for (let index = from, depth = 0, token; (token = tokens[index]); index++) {
    const [, slash, written] = (token.type === 'html' && inlineTag.exec(token.raw)) || [];
    if (written?.toLowerCase() === name) depth += slash ? -1 : 1;
    if (depth === 0) return index;
  }
  return undefined;
}
