/** One unit of a stream: an SSE event, a JSON value, or a piece of plain text. */
export interface Frame {
  readonly text: string;
  /** The parsed JSON, if the text is an object, an array or a quoted string. */
  readonly value?: unknown;
  /** The name on an SSE `event:` line. */
  readonly event?: string;
  /** Where it begins, counted from 1. */
  readonly line?: number;
  /** Blank lines since the SSE event before, beyond the one that ended it. */
  readonly blankLines?: number;
  /** An empty data line is among them, as when a token is nothing but line breaks. */
  readonly followsEmptyData?: boolean;
}

export const opensLikeJson = (text: string): boolean => /^\s*\{\s*"/.test(text);

export interface FrameSink {
  frame(frame: Frame): void;
  /** Text that belongs to no frame. */
  junk(text: string, line: number): void;
}

/** Takes text whose line ends are all LF. */
export interface Framer {
  push(text: string): void;
  end(): void;
}
