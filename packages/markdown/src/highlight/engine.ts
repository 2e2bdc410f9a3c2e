/**
 * Drives highlight.js. `__emitter`, `_emitter` and `_top` are private to it, so package.json allows
 * only the minor version that is tested, and code stays plain if they are not as expected.
 */
import type { CompiledMode, Emitter, LanguageFn } from 'highlight.js';
import core from 'highlight.js/lib/core';
import type { Context, Grammar, Span, SpanKind } from './spans.js';

/** A longer line stays plain, because the patterns of most grammars take quadratic time on it. */
const LONGEST_LINE = 1000;
/** Lines that are replayed to resume inside a string or comment. */
const LONGEST_CONTEXT = 96;

const scopesByKind: Record<SpanKind | 'plain', string> = {
  keyword: 'keyword doctag name selector-tag template-tag bullet variable.language meta',
  string: 'string regexp char addition link code',
  number: 'number literal symbol variable template-variable deletion',
  comment: 'comment quote',
  function: 'title section attr attribute selector-id selector-class selector-attr selector-pseudo',
  type: 'type built_in title.class',
  plain: 'subst',
};
const kindByScope = new Map(
  Object.entries(scopesByKind).flatMap(([kind, scopes]) =>
    scopes.split(' ').map((scope) => [scope, kind as SpanKind | 'plain']),
  ),
);

/** Collects flat spans where highlight.js would build a tree and an HTML string. */
class SpanEmitter implements Emitter {
  readonly spans: Span[] = [];
  readonly #kinds: (SpanKind | undefined)[] = [];

  addText(text: string, kind = this.#kinds.at(-1)): void {
    if (!text) return;
    const last = this.spans.at(-1);
    if (last && last.kind === kind) last.text += text;
    else this.spans.push({ text, kind });
  }

  startScope(scope: string): void {
    const [family = '', member] = scope.split('.');
    const kind = kindByScope.get(`${family}.${member}`) ?? kindByScope.get(family);
    this.#kinds.push(kind === 'plain' ? undefined : (kind ?? this.#kinds.at(-1)));
  }

  endScope(): void {
    this.#kinds.pop();
  }

  openNode(scope: string): void {
    this.startScope(scope);
  }

  closeNode(): void {
    this.endScope();
  }

  __addSublanguage(embedded: Emitter): void {
    for (const { text, kind } of (embedded as SpanEmitter).spans) this.addText(text, kind);
  }

  finalize(): void {}

  toHTML(): string {
    return '';
  }
}

// An instance of our own leaves the application's highlight.js settings alone.
const hljs = core.newInstance();
hljs.configure({ __emitter: SpanEmitter });

interface Highlighted {
  lines: Span[][];
  /** The kind of the line feed after each line. */
  lineEnds: (SpanKind | undefined)[];
  /** Equal for two places at which the grammar is in the same state. Empty at its top level. */
  state: string;
}

const modeIds = new Map<unknown, number>();

function modePath(mode: CompiledMode | undefined): string {
  if (!mode?.parent) return '';
  const definition: unknown = Object.getPrototypeOf(mode);
  if (!modeIds.has(definition)) modeIds.set(definition, modeIds.size);
  return `${modePath(mode.parent)}/${modeIds.get(definition)}`;
}

/** Some grammars recognise a here-document or raw string only once they see its end. */
const unterminated = /<<[-~]?['"]?([A-Z_]{2,})\b(?![^]*\n\s*\1\b)|\br(#+)"(?![^]*"\2)/;
/** A YAML block is recognised by its first line. */
const blockHeader = /[:-] [|>][+-]?\n$/;

function highlight(language: string, source: readonly string[]): Highlighted {
  const isTooLong = (line: string): boolean => line.length > LONGEST_LINE;
  const code = source.map((line) => (isTooLong(line) ? '\n' : `${line}\n`)).join('');
  const [, word = '', hashes] = unterminated.exec(code) ?? [];
  const terminator = hashes ? `"${hashes}` : word;
  const result = hljs.highlight(code + terminator, { language, ignoreIllegals: true });
  const emitter = result.errorRaised ? undefined : result._emitter;
  const spans = emitter instanceof SpanEmitter ? emitter.spans : [{ text: code }];

  const lines: Span[][] = [];
  const lineEnds: Highlighted['lineEnds'] = [];
  let line: Span[] = [];
  for (const { text, kind } of spans) {
    let start = 0;
    for (let end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
      if (end > start) line.push({ text: text.slice(start, end), kind });
      lines.push(line);
      lineEnds.push(kind);
      line = [];
    }
    if (start < text.length) line.push({ text: text.slice(start), kind });
  }
  const state = [modePath(result._top as CompiledMode), lineEnds.at(-1), terminator];
  return {
    lines: source.map((text, index) => (isTooLong(text) ? [{ text }] : (lines[index] ?? []))),
    lineEnds,
    state: state.join('') + (blockHeader.test(code.slice(-5)) ? '|' : ''),
  };
}

function highlightOrPlain(language: string, source: readonly string[]): Highlighted {
  try {
    return highlight(language, source);
  } catch {
    // The code is all there, and only its colours are missing.
    return { lines: source.map((text) => (text ? [{ text }] : [])), lineEnds: [], state: '' };
  }
}

/**
 * highlight.js cannot resume, so the lines that opened a string or comment are replayed before the
 * next ones. Lines that leave the state as they found it are not kept, which bounds the replay.
 */
function contextAfter(before: Context, lines: readonly string[], result: Highlighted): Context {
  const { state, lineEnds } = result;
  if (!state) return { lines: [], state };
  const kind = lineEnds.at(-1);
  const stayedInside = !kind || lineEnds.slice(before.lines.length).every((end) => end === kind);
  const isFull = before.lines.length >= LONGEST_CONTEXT;
  if (state === before.state && (stayedInside || isFull)) return before;
  return isFull ? { lines: [], state: '' } : { lines: [...before.lines, ...lines], state };
}

export function createGrammar(language: string, definition: LanguageFn): Grammar {
  hljs.registerLanguage(language, definition);
  return {
    highlight: (lines) => highlightOrPlain(language, lines).lines,
    resume(lines, context = { lines: [], state: '' }) {
      const result = highlightOrPlain(language, [...context.lines, ...lines]);
      return {
        lines: result.lines.slice(context.lines.length),
        context: contextAfter(context, lines, result),
      };
    },
  };
}
