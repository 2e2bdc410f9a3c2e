import { decoderFor } from '../../decode/decode-with.js';
import { claudeCode } from './format.js';

export const format = claudeCode;
export const decode = decoderFor(claudeCode);
