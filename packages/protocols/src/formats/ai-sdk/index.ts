import { decoderFor } from '../../decode/decode-with.js';
import { aiSdk } from './format.js';

export const format = aiSdk;
export const decode = decoderFor(aiSdk);
