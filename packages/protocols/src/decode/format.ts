import type { Message } from '#core';
import type { Fields } from '../json.js';
import type { Output } from './output.js';

/** Reads one stream of a protocol, writing what it means to an `Output`. */
export interface Decoder {
  /** Takes one JSON event and its SSE name. Returns false if the protocol has no such event. */
  read(data: Fields, event?: string): boolean;
  /** Takes a frame that is not a JSON object. Without this, such a frame is malformed. */
  readText?(text: string, event?: string): void;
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

export interface Format {
  readonly name: string;
  /** Its models are known to write their reasoning between `<think>` tags. */
  readonly thinkTags?: boolean;
  /** It takes whatever no protocol claims, and gives way as soon as one does. */
  readonly isFallback?: boolean;
  /** Whether this event can only be the protocol's own. */
  detect(data: Fields, event?: string): boolean;
  createDecoder(output: Output, prior: Prior): Decoder;
}
