// One agent, for `createSession({ runner })`.
export { createAgent, type AgentOptions } from './loop/agent.js';
export { withCommandLines } from './loop/command-lines.js';
export type { Prices } from './loop/prices.js';
export { anthropicModel } from './models/anthropic.js';
export type { Model, ModelOptions, ModelRequest } from './models/model.js';
export { openaiModel } from './models/openai.js';
export { providerModels, providerNames, type ProviderName } from './models/providers.js';
export { readingTools } from './tools/reading.js';
export { clip, defineTool, type Tool, type ToolContext } from './tools/tool.js';
export { withReview, type ReviewingEngine } from './review/index.js';

export { demoModel, demoWelcome } from './demo/demo-model.js';
export { sampleProject } from './demo/sample-project.js';

// Many stored sessions with named agents, as both reference hosts run them.
export { createHub, type Hub, type HubOptions } from './hub/hub.js';
export type { ResumableHost } from './hub/link.js';
export type { EngineFactory } from './hub/open-session.js';
export {
  foldForSearch,
  type LogPage,
  type SessionWrite,
  type Store,
  type StoreQuery,
} from './hub/store.js';
export { parseAgents, type AgentDefinition } from './roster/definitions.js';
export { createRoster, type Place, type Roster, type RosterOptions } from './roster/roster.js';
export { memoryEdit, type MemoryEdit } from './tools/memory.js';
export { blankOut } from './roster/secrets.js';
