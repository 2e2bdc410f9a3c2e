// Apart from `model/references.ts`, so that only a page that reads stored values loads the encoder.
import { toBase64 } from '@exodus/bytes/base64.js';
import type { Reference } from './model/references.js';

/** The value that a reference stands for, given its stored bytes. */
export const storedValueOf = ({ header }: Reference, bytes: Uint8Array): unknown =>
  header ? header + toBase64(bytes) : JSON.parse(new TextDecoder().decode(bytes));
