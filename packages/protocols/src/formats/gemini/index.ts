import { decoderFor } from '../../decode/decode-with.js';
import { gemini } from './format.js';

export const format = gemini;
export const decode = decoderFor(gemini);
