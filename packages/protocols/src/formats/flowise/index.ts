import { decoderFor } from '../../decode/decode-with.js';
import { flowise } from './format.js';

export const format = flowise;
export const decode = decoderFor(flowise);
