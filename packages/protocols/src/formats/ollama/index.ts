import { decoderFor } from '../../decode/decode-with.js';
import { ollama } from './format.js';

export const format = ollama;
export const decode = decoderFor(ollama);
