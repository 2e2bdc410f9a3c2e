import { parsePatch } from '../index.js';

interface Fence {
  readonly marker: string;
  readonly language: string;
  /** How many block quotes it is in, and how far it is indented inside them. */
  readonly quotes: number;
  readonly indent: number;
  readonly lines: string[];
  /** The fences open inside it. Writers nest them in a markdown fence without lengthening it. */
  nested: number;
}

const quoteMarker = /^ *> ?/;
const listMarkers = /^[ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+){0,32}/;
const fenceLine = /^(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/;

const isDiff = ({ language }: Fence): boolean => /^(diff|patch)$/i.test(language);

/**
 * The patches in an answer: `diff` and `patch` fences that name a file. A fence that was never
 * closed is left out, because half of a patch looks like a whole one.
 */
export function findPatches(markdown: string): string[] {
  const patches: string[] = [];
  let fence: Fence | undefined;
  let inList = false;

  for (const line of markdown.replace(/^\uFEFF/, '').split(/\r?\n/)) {
    const { quotes, text } = withoutQuotes(line, fence?.quotes ?? Infinity);
    if (fence && quotes < fence.quotes) fence = undefined;

    if (fence) {
      const content = text.slice(Math.min(fence.indent, text.search(/[^ \t]|$/)));
      if (closes(fence, content)) {
        if (isDiff(fence)) patches.push(fence.lines.join(''));
        fence = undefined;
      } else {
        fence.lines.push(`${content}\n`);
      }
    } else {
      const [prefix = ''] = listMarkers.exec(text) ?? [];
      if (prefix.trim()) inList = true;
      else if (/^\S/.test(text)) inList = false;
      const [, marker, language = ''] = fenceLine.exec(text.slice(prefix.length)) ?? [];
      const isIndentedCode = !inList && /\t| {4}/.test(prefix);
      if (marker && !isIndentedCode) {
        fence = { marker, language, quotes, indent: prefix.length, lines: [], nested: 0 };
      }
    }
  }
  return patches.filter((patch) => parsePatch(patch).some(({ path }) => path !== ''));
}

function withoutQuotes(line: string, atMost: number): { quotes: number; text: string } {
  let quotes = 0;
  let text = line;
  for (; quotes < atMost && quoteMarker.test(text); quotes++) text = text.replace(quoteMarker, '');
  return { quotes, text };
}

function closes(fence: Fence, content: string): boolean {
  // In a diff, an indented fence is a line of context.
  const text = isDiff(fence) ? content : content.replace(/^ {1,3}/, '');
  const [, marker, language] = (text.startsWith(fence.marker) && fenceLine.exec(text)) || [];
  if (!marker) return false;
  if (language && /^(markdown|mdx?)$/i.test(fence.language)) fence.nested++;
  return !language && fence.nested-- === 0;
}
