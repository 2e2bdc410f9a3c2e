import { decoderFor } from '../../decode/decode-with.js';
import { a2a } from './format.js';

export const format = a2a;
export const decode = decoderFor(a2a);
