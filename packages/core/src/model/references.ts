// A hub keeps each large file and tool result once, apart from the events, which carry a reference:
// `stored:HASH:LENGTH`, followed for a file by `:` and its `data:` URL up to the content.

export interface Reference {
  /** The SHA-256 of the stored bytes, in hexadecimal. */
  readonly hash: string;
  /** How many characters the value has where it is written out. */
  readonly length: number;
  /** Such as `data:image/png;base64,`. Without it, the bytes are the value as JSON. */
  readonly header?: string;
}

/** What a reference says, or undefined for any other URL. */
export function parseReference(url: string): Reference | undefined {
  const [, hash, length, header] = /^stored:([\da-f]{64}):(\d+)(?::(data:.*))?$/.exec(url) ?? [];
  return hash ? { hash, length: Number(length), header } : undefined;
}

export interface ReadOptions {
  readonly signal?: AbortSignal;
  /** Takes the share that has arrived, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

/** Gives what a reference stands for: a file's `data:` URL, or a tool's output. */
export type ReadStored = (reference: string, options?: ReadOptions) => Promise<unknown>;
