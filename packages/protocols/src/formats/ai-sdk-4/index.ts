import { decoderFor } from '../../decode/decode-with.js';
import { aiSdk4 } from './format.js';

export const format = aiSdk4;
export const decode = decoderFor(aiSdk4);
