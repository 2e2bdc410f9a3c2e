import { decoderFor } from '../../decode/decode-with.js';
import { langchain } from './format.js';

export const format = langchain;
export const decode = decoderFor(langchain);
