import { decoderFor } from '../../decode/decode-with.js';
import { bedrock } from './format.js';

export const format = bedrock;
export const decode = decoderFor(bedrock);
