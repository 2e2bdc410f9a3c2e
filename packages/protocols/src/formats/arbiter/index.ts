import { decoderFor } from '../../decode/decode-with.js';
import { arbiter } from './format.js';

export const format = arbiter;
export const decode = decoderFor(arbiter);
