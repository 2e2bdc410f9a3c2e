import { decoderFor } from '../../decode/decode-with.js';
import { liveturn } from './format.js';

export const format = liveturn;
export const decode = decoderFor(liveturn);
