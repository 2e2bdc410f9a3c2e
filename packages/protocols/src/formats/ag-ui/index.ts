import { decoderFor } from '../../decode/decode-with.js';
import { agUi } from './format.js';

export const format = agUi;
export const decode = decoderFor(agUi);
