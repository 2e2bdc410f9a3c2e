import { decoderFor } from '../../decode/decode-with.js';
import { openaiResponses } from './format.js';

export const format = openaiResponses;
export const decode = decoderFor(openaiResponses);
