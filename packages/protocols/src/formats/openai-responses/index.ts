import { decoderFor } from '../../decode/decode-with.js';
import { openaiResponses } from './format.js';

export const decode = decoderFor(openaiResponses);
