import { decoderFor } from '../../decode/decode-with.js';
import { json } from './format.js';

export const format = json;
export const decode = decoderFor(json);
