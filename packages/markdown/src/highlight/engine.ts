import type { Emitter, LanguageFn } from 'highlight.js';
import core from 'highlight.js/lib/core';
import type { Grammar, Span, SpanKind } from './spans.js';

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
  private readonly kinds: (SpanKind | undefined)[] = [];

  addText(text: string, kind = this.kinds.at(-1)): void {
    if (!text) return;
    const last = this.spans.at(-1);
    if (last && last.kind === kind) last.text += text;
    else this.spans.push({ text, kind });
  }

  startScope(scope: string): void {
    const [family = '', member] = scope.split('.');
    const kind = kindByScope.get(`${family}.${member}`) ?? kindByScope.get(family);
    this.kinds.push(kind === 'plain' ? undefined : (kind ?? this.kinds.at(-1)));
  }

  endScope(): void {
    this.kinds.pop();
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

function splitIntoLines(spans: readonly Span[]): Span[][] {
  let line: Span[] = [];
  const lines = [line];
  for (const { text, kind } of spans) {
    text.split('\n').forEach((part, index) => {
      if (index > 0) lines.push((line = []));
      if (part) line.push({ text: part, kind });
    });
  }
  return lines;
}

export function createGrammar(language: string, definition: LanguageFn): Grammar {
  hljs.registerLanguage(language, definition);
  return {
    highlight(lines) {
      if (lines.length === 0) return [];
      const code = lines.join('\n');
      const result = hljs.highlight(code, { language, ignoreIllegals: true });
      return splitIntoLines(
        result.errorRaised ? [{ text: code }] : (result._emitter as SpanEmitter).spans,
      );
    },
  };
}
