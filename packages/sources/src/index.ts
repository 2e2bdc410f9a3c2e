export type { Body } from './decode/body.js';
export { decode, type DecodeOptions } from './decode/decode.js';
export type { FormatName } from './formats/all.js';

export { splitThinkTags } from './text/think-tags.js';

export { toAnthropicMessages, type AnthropicMessage } from './history/anthropic-messages.js';
export { toChatMessages, type ChatMessage } from './history/chat-messages.js';
