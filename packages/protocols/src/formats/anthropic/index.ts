import { decoderFor } from '../../decode/decode-with.js';
import { anthropic } from './format.js';

export const format = anthropic;
export const decode = decoderFor(anthropic);
