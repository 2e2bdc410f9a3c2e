// The loaders of the protocols in `detect-more.ts`, which reach a page together with its tests.
import type { Format } from '../decode/format.js';
import type { MoreName } from './detect.js';

export { detect } from './detect-more.js';
export { text } from './text/format.js';

export const loaders: Record<MoreName, () => Promise<Format>> = {
  langgraph: async () => (await import('./langgraph/format.js')).langgraph,
  langchain: async () => (await import('./langchain/format.js')).langchain,
  'openai-agents': async () => (await import('./openai-agents/format.js')).openaiAgents,
  a2a: async () => (await import('./a2a/format.js')).a2a,
  arbiter: async () => (await import('./arbiter/format.js')).arbiter,
  acp: async () => (await import('./acp/format.js')).acp,
  pi: async () => (await import('./pi/format.js')).pi,
  'claude-code': async () => (await import('./claude-code/format.js')).claudeCode,
  codex: async () => (await import('./codex/format.js')).codex,
  adk: async () => (await import('./adk/format.js')).adk,
  bedrock: async () => (await import('./bedrock/format.js')).bedrock,
  cohere: async () => (await import('./cohere/format.js')).cohere,
  dify: async () => (await import('./dify/format.js')).dify,
  flowise: async () => (await import('./flowise/format.js')).flowise,
};
