// Puts the reference agent together from the command line's flags and files.
import { pathToFileURL } from 'node:url';
import { CommandError, describeError, type SessionInfo } from '#core';
import {
  createRoster,
  demoModel,
  demoWelcome,
  parseAgents,
  providerModels,
  type AgentDefinition,
  type Model,
  type Roster,
  type Store,
  type ToolSource,
} from '#agent';
import { keysIn } from '../keys.js';
import { logToStderr as log } from '../log.js';
import { readText } from '../read-text.js';
import type { Settings } from './flags.js';
import { createPlaces, demoWorkspace } from './places.js';

const unusable = (file: string | undefined, flag: string, cause: unknown): Error =>
  new Error(`${file} cannot be used for ${flag}.\n${describeError(cause).message}`, { cause });

export function readAgents(file: string): AgentDefinition[] {
  try {
    return parseAgents(JSON.parse(readText(file)));
  } catch (cause) {
    throw unusable(file, '--agents', cause);
  }
}

const isToolSource = (entry: Partial<Record<string, unknown>> | null): boolean =>
  typeof entry === 'function' ||
  (typeof entry?.name === 'string' && typeof entry.run === 'function');

async function readTools(file: string): Promise<ToolSource[]> {
  try {
    const { default: list } = await import(pathToFileURL(file).href);
    if (Array.isArray(list) && list.every(isToolSource)) return list;
    throw new Error('Its default export must be a list of tools, each with a name and a run.');
  } catch (cause) {
    throw unusable(file, '--tools', cause);
  }
}

function scriptedModel(_name: string | undefined, { workspace, model }: SessionInfo): Model {
  if (model && model !== 'demo') {
    throw new CommandError(
      'unsupported',
      `To use ${model}, start liveturn with --provider and --model.`,
    );
  }
  if (workspace !== demoWorkspace) {
    const advice = 'Start a new session, or start liveturn with --provider.';
    throw new CommandError(
      'unsupported',
      `This session works in ${workspace}, where the demo may not. ${advice}`,
    );
  }
  return demoModel();
}

/** The reference agent, on the model and the folder that the flags name. */
export async function ownAgents(
  settings: Settings,
  agents: readonly AgentDefinition[] | undefined,
  store: Store,
  token: string,
): Promise<Roster> {
  const { provider, agentsFile, toolsFile } = settings;
  const workspace = provider ? settings.workspace : demoWorkspace;
  const openPlace = createPlaces(settings, log);
  // Opening mends a write that a kill cut in half, and that should not wait for a visitor.
  await openPlace(workspace);
  const roster = createRoster({
    agents,
    tools: toolsFile === undefined ? [] : await readTools(toolsFile),
    store,
    workspace,
    openPlace,
    model: provider ? providerModels(provider) : scriptedModel,
    secrets: [token, ...keysIn(process.env)],
    welcome: provider ? undefined : demoWelcome({ withCommands: !agents }),
  });
  if (agents) {
    await roster.checkTools().catch((cause: unknown) => {
      throw unusable(agentsFile, '--agents', cause);
    });
  }
  return roster;
}
