import { decoderFor } from '../../decode/decode-with.js';
import { codex } from './format.js';

export const format = codex;
export const decode = decoderFor(codex);
