import { decoderFor } from '../../decode/decode-with.js';
import { langgraph } from './format.js';

export const format = langgraph;
export const decode = decoderFor(langgraph);
