import { decoderFor } from '../../decode/decode-with.js';
import { adk } from './format.js';

export const format = adk;
export const decode = decoderFor(adk);
