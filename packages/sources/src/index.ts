export type { Body } from './decode/body.js';
export { decode, type DecodeOptions } from './decode/decode.js';
export { createAcpReader, type AcpReader } from './formats/acp/reader.js';
export type { FormatName } from './formats/all.js';
export { inspectStream, type Inspection } from './inspect-stream.js';

export { commandLines, type CommandLineOptions } from './text/command-lines.js';
export { splitThinkTags } from './text/think-tags.js';

export { toAnthropicMessages, type AnthropicMessage } from './history/anthropic-messages.js';
export { toChatMessages, type ChatMessage } from './history/chat-messages.js';
export { toMessages } from './history/saved-messages.js';
export { toUiMessages, type UiMessage } from './history/ui-messages.js';

export type { Backend, ToolDefinition } from './http/bodies.js';
export { httpRunner } from './http/http-runner.js';
export type { HttpRunnerOptions } from './http/options.js';

export * from './daemon/index.js';
export { portHost } from './hosts/port-host.js';
export { serveHost } from './hosts/serve-host.js';
export { socketHost } from './hosts/socket-host.js';
export type { SocketHostOptions } from './hosts/socket-options.js';

export { toResponse, type ResponseOptions } from './encode/to-response.js';
export { record, replay, type Recording, type ReplayOptions } from './replay.js';
