/**
 * The `*** Begin Patch` envelope that OpenAI's models write. Its own lines take the place of file
 * headers, and its hunks have no line numbers: the text after `@@` is a line of the file above them.
 */
import type { FileAction, Hunk } from './model.js';

export type EnvelopeLine =
  | { readonly type: 'begin' | 'end' | 'end-of-file' }
  | { readonly type: 'file'; readonly action: FileAction; readonly path: string }
  | { readonly type: 'move'; readonly path: string };

const marks = { 'begin patch': 'begin', 'end patch': 'end', 'end of file': 'end-of-file' } as const;
const actions = { 'add file': 'create', 'update file': 'edit', 'delete file': 'delete' } as const;
const envelopeLine =
  /^\*\*\* (?:(begin patch|end patch|end of file)[ *]*$|((?:add|update|delete) file|move to):(.*))/i;

export function readEnvelopeLine(line: string): EnvelopeLine | undefined {
  const [, mark, verb, name = ''] = envelopeLine.exec(line) ?? [];
  if (mark) return { type: marks[mark.toLowerCase() as keyof typeof marks] };
  if (!verb) return undefined;
  const path = name.trim().replaceAll('\\', '/');
  const action = actions[verb.toLowerCase() as keyof typeof actions];
  return action ? { type: 'file', action, path } : { type: 'move', path };
}

/** More than any real nesting of classes and functions. */
const mostAnchors = 16;

/** The lines that a hunk lies below. `@@` lines in a row narrow the place down, one after another. */
export function anchorsOf(header: string, previous: Hunk | undefined): string[] {
  const outer = previous?.lines.length === 0 ? (previous.anchors ?? []) : [];
  const own = header.replace(/^@@|@@\s?$/g, '').trim();
  return (own ? [...outer, own] : [...outer]).slice(-mostAnchors);
}
