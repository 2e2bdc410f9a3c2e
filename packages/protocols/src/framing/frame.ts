/** One unit of a stream: an SSE event, a JSON value, or a piece of plain text. */
export interface Frame {
  readonly text: string;
  /** The parsed JSON, if the text is an object, an array or a quoted string. */
  readonly value?: unknown;
  /** The name on an SSE `event:` line. */
  readonly event?: string;
  /** Where it begins, counted from 1. */
  readonly line?: number;
}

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
