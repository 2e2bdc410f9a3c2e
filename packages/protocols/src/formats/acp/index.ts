import { decoderFor } from '../../decode/decode-with.js';
import { acp } from './format.js';

export const format = acp;
export const decode = decoderFor(acp);
