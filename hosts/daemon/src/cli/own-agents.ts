// Puts the reference agent together from the command line's flags and files.
import { pathToFileURL } from 'node:url';
import { CommandError, describeError, type SessionInfo } from '#core';
import {
  createRoster,
  demoModel,
  demoWelcome,
  parseAgents,
  parseQuirks,
  providerModels,
  providerPresets,
  type AgentDefinition,
  type Cures,
  type Model,
  type ProviderModels,
  type Roster,
  type Store,
  type ToolSource,
} from '#agent';
import { keysIn } from '../keys.js';
import { logToStderr as log } from '../log.js';
import type { Mcp } from '../mcp/index.js';
import { proxyFetch } from '../proxy-fetch.js';
import { readText } from '../read-text.js';
import type { Provider, Settings } from './flags.js';
import { createPlaces, demoWorkspace } from './places.js';

const unusable = (file: string | undefined, flag: string, cause: unknown): Error =>
  new Error(`${file} cannot be used for ${flag}.\n${describeError(cause).message}`, { cause });

function readJson<Value>(file: string, flag: string, parse: (json: unknown) => Value): Value {
  try {
    return parse(JSON.parse(readText(file)));
  } catch (cause) {
    throw unusable(file, flag, cause);
  }
}

export const readAgents = (file: string): AgentDefinition[] =>
  readJson(file, '--agents', parseAgents);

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

async function openMcp(file: string, workspace: string, keys: string[]): Promise<Mcp> {
  const { parseServers, startMcp } = await import('../mcp/index.js');
  const { env } = process;
  const configs = readJson(file, '--mcp', (json) => parseServers(json, { env, workspace }));
  return startMcp(configs, { keys, env, log });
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

function curesFor({ provider, keyVariable }: Provider): Cures {
  const isOllama = provider === 'ollama';
  return {
    key: `set ${keyVariable} to a valid key and start liveturn again`,
    model: `${isOllama ? 'fetch it with "ollama pull", or ' : ''}choose another in the model picker or with --model`,
    address: isOllama
      ? 'start it with "ollama serve", or give its address with --base-url'
      : 'check that the server is running, and its address in --base-url',
    timeout: 'allow it longer with --timeout SECONDS',
    context: 'give liveturn the same number with --context-tokens',
  };
}

/** The provider's models, and the name of the one that a new session gets. */
async function modelsOf(provider: Provider): Promise<{ name: string; models: ProviderModels }> {
  const { quirksFile, baseUrl = providerPresets[provider.provider].baseUrl } = provider;
  const options = {
    ...provider,
    quirks: quirksFile === undefined ? [] : readJson(quirksFile, '--quirks', parseQuirks),
    cures: curesFor(provider),
    fetch: proxyFetch(),
  };
  async function firstInstalled(): Promise<string> {
    const { host } = new URL(baseUrl);
    const choices = await providerModels({ ...options, model: '' })
      .list()
      .catch((cause: unknown) => {
        const { code, message } = describeError(cause);
        const sentence = `The server at ${host} gave no list of its models; ${options.cures.address}.`;
        throw new Error(code === 'proxy' ? message : sentence, { cause });
      });
    const first = choices.find(({ value }) => value);
    if (first) return first.value;
    throw new Error(`The server at ${host} has no models; fetch one with "ollama pull".`);
  }
  const name = provider.model ?? (await firstInstalled());
  return { name, models: providerModels({ ...options, model: name }) };
}

/** The reference agent, on the model and the folder that the flags name, and that model's name. */
export async function ownAgents(
  settings: Settings,
  agents: readonly AgentDefinition[] | undefined,
  store: Store,
  token: string,
): Promise<{ roster: Roster; label: string; mcp: Mcp | undefined }> {
  const { provider, agentsFile, toolsFile, mcpFile } = settings;
  const workspace = provider ? settings.workspace : demoWorkspace;
  const { name = 'Scripted demo', models } = provider ? await modelsOf(provider) : {};
  const openPlace = createPlaces(settings, log);
  // Opening mends a write that a kill cut in half, and that should not wait for a visitor.
  await openPlace(workspace);
  const tools = toolsFile === undefined ? [] : await readTools(toolsFile);
  const keys = [token, ...keysIn(process.env)];
  const mcp = mcpFile === undefined ? undefined : await openMcp(mcpFile, settings.workspace, keys);
  const roster = createRoster({
    agents,
    budget: settings.budget,
    // Of two tools with one name the later wins, and that must not be a server's.
    tools: mcp ? [mcp.tools, ...tools] : tools,
    beforeRun: mcp?.beforeRun,
    store,
    workspace,
    openPlace,
    model: models ?? scriptedModel,
    models: models?.list,
    secrets: mcp?.secrets ?? keys,
    welcome: provider ? undefined : demoWelcome({ withCommands: !agents }),
  });
  if (agents) {
    await roster.checkTools(mcp?.mayHave).catch(async (cause: unknown) => {
      await mcp?.close();
      throw unusable(agentsFile, '--agents', cause);
    });
  }
  return { roster, label: name, mcp };
}
