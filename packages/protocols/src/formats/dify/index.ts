import { decoderFor } from '../../decode/decode-with.js';
import { dify } from './format.js';

export const format = dify;
export const decode = decoderFor(dify);
