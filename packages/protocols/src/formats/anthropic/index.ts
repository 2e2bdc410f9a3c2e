import { decoderFor } from '../../decode/decode-with.js';
import { anthropic } from './format.js';

export const decode = decoderFor(anthropic);
