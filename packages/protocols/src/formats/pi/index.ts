import { decoderFor } from '../../decode/decode-with.js';
import { pi } from './format.js';

export const decode = decoderFor(pi);
