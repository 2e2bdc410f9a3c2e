import { decoderFor } from '../../decode/decode-with.js';
import { openaiChat } from './format.js';

export const format = openaiChat;
export const decode = decoderFor(openaiChat);
