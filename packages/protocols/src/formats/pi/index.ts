import { decoderFor } from '../../decode/decode-with.js';
import { pi } from './format.js';

export const format = pi;
export const decode = decoderFor(pi);
