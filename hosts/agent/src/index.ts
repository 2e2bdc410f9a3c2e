// One agent, for `createSession({ runner })`.
export { createAgent, type AgentOptions } from './runner/agent.js';
export type { Budget } from './runner/budget.js';
export { withCommandLines } from './runner/command-lines.js';
export type { Prices } from './runner/prices.js';
export type { News } from './runner/history.js';
export { anthropicModel, openaiModel, openaiResponsesModel } from './models/client.js';
export { connectionProblem } from './models/failures.js';
export type { Cures, Model, ModelOptions, ModelRequest } from './models/model.js';
export {
  providerModels,
  providerNames,
  providerPresets,
  type ProviderModels,
  type ProviderName,
  type ProviderPreset,
} from './models/providers.js';
export { parseQuirks, type Quirk } from './models/quirks.js';
export { readingTools } from './tools/reading.js';
export { clip, defineTool, type Tool, type ToolContext } from './tools/tool.js';
export { toolFile } from './runner/tool-files.js';
export { withReview, type ReviewingEngine } from '#patch';

export { demoModel, demoWelcome } from './demo/demo-model.js';
export { sampleProject } from './demo/sample-project.js';

// Many stored sessions with named agents, as both reference hosts run them.
export {
  createHub,
  foldForSearch,
  type EngineFactory,
  type Hub,
  type HubOptions,
  type LogPage,
  type ResumableHost,
  type SessionWrite,
  type Store,
  type StoreQuery,
} from '#hub';
export { parseAgents, type AgentDefinition } from './roster/definitions.js';
export { createRoster, type Place, type Roster, type RosterOptions } from './roster/roster.js';
export { memoryEdit, type MemoryEdit } from './tools/memory.js';
export type { ToolSetting, ToolSource } from './roster/tool-list.js';
export { blankOut, withoutSecrets } from './secrets.js';
