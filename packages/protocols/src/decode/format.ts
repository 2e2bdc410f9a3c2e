// What a protocol is made of. The built-in ones and a user's own have the same shape.
import type { Message } from '#core';
import type { Frame } from '../framing/frame.js';
import type { Fields } from '../json.js';
import type { Output } from './output.js';

/**
 * Reads one stream of a protocol, writing what it means to an `Output`. The run is cut off unless
 * the decoder marks its end, as `output.endMessage()` does. A throw skips the event and reports it.
 */
export interface Decoder {
  /** Takes one JSON object and its SSE name. Returns false if the protocol has no such event. */
  read(data: Fields, event?: string): boolean;
  /** Takes a frame that is not a JSON object. Without this, such a frame is malformed. */
  readText?(text: string, event?: string): void;
  /** Sees each frame first, as JSON of any kind or as text. Returns false to pass it on. */
  readAny?(data: unknown, event?: string): boolean;
  /** Takes each SSE event as it was written, in place of `read` and `readText`. False skips it. */
  readSse?(frame: Frame): boolean;
  /** The `[DONE]` sentinel arrived. */
  done?(): void;
  /** No more will come. `isClean` is false if the connection broke or went silent. */
  end?(isClean: boolean): void;
}

/** What a stream carries on from, when it answers a request that we made. */
export interface Prior {
  /** The state that the backend shares with the page. */
  readonly state?: unknown;
  /** What earlier responses of the same run said. */
  readonly reply?: Message | null;
}

/** A protocol. It makes a new decoder for each response. */
export interface Format {
  readonly name: string;
  /** Its models are known to write their reasoning between `<think>` tags. */
  readonly thinkTags?: boolean;
  /** A body that opens like JSON is text all the same, unless its content type says JSON. */
  readonly prefersText?: boolean;
  createDecoder(output: Output, prior: Prior): Decoder;
}

/** Tells which format a frame belongs to, and gives it, at once or when it has loaded. */
export interface Detector {
  /** The format that claims this event, if one does, or a detector that knows more formats. */
  claim(value: unknown, event?: string): Format | Promise<Format | Detector> | undefined;
  /** Reads what no protocol claims, and gives way as soon as one does. */
  readonly fallback: Format;
}
