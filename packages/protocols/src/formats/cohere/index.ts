import { decoderFor } from '../../decode/decode-with.js';
import { cohere } from './format.js';

export const format = cohere;
export const decode = decoderFor(cohere);
