/** The colours of the theme. Each is also the class name of the element that draws such a span. */
export type SpanKind = 'keyword' | 'string' | 'number' | 'comment' | 'function' | 'type';

/** A piece of one line of code. Without a kind, it is plain. */
export interface Span {
  text: string;
  kind?: SpanKind;
}

/** What it takes to go on highlighting after some lines. */
export interface Context {
  lines: readonly string[];
  state: string;
}

/** Colours the code of one language. */
export interface Grammar {
  /** Gives the spans of each line. Strings and comments may run across the lines. */
  highlight(lines: readonly string[]): Span[][];
  /** The same for lines that follow others, at a cost that does not grow with those. */
  resume(lines: readonly string[], context?: Context): { lines: Span[][]; context: Context };
}
