import { decoderFor } from '../../decode/decode-with.js';
import { text } from './format.js';

export const format = text;
export const decode = decoderFor(text);
