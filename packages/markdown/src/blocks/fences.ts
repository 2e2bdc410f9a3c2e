/** What a fence is in CommonMark. `leniencies/fences.ts` builds on it for what models write. */

export interface OpenFence {
  /** The marks that opened it. */
  fence: string;
  language: string;
  /** Columns before the marks, inside the fence's container. */
  indent: number;
  /** Fences that are open inside a fence of markdown. */
  nested: number;
  /** Columns before the code, if that stands further left than its fence. */
  margin?: number;
}

/** A line inside its container: columns of white space, and the text after them. */
export interface IndentedLine {
  readonly indent: number;
  readonly text: string;
}

/** What shares a closer's line: the last of the code before it, and prose after it. */
export interface FenceEnd {
  readonly code: string;
  readonly after: string;
}

/** Says whether a line ends a fence. A rule may count the fences inside it, in `nested`. */
export type ClosingRule = (open: OpenFence, line: IndentedLine) => FenceEnd | undefined;

const fenceLine = /^(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/;

export const isDiff = ({ language }: Pick<OpenFence, 'language'>): boolean =>
  /^(?:diff|patch)$/i.test(language);

export function fenceOpenedBy({ text, indent }: IndentedLine): OpenFence | undefined {
  const [, fence, language = ''] = fenceLine.exec(text) ?? [];
  return fence ? { fence, language, indent, nested: 0 } : undefined;
}

export const endInCommonMark: ClosingRule = (open, line) =>
  line.indent <= 3 && line.text.startsWith(open.fence) && fenceOpenedBy(line)?.language === ''
    ? { code: '', after: '' }
    : undefined;
