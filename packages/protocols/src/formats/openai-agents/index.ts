import { decoderFor } from '../../decode/decode-with.js';
import { openaiAgents } from './format.js';

export const format = openaiAgents;
export const decode = decoderFor(openaiAgents);
