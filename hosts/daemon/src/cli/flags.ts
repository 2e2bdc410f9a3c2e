import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import {
  providerNames,
  providerPresets,
  type Budget,
  type Prices,
  type ProviderName,
} from '#agent';
import { normalizeOrigin } from '../server/guard.js';

export const usualPort = 4680;

export const help = `Usage: liveturn [options]
       liveturn inspect [--summary] FILE

Starts the daemon and prints the address to open. With no provider, a scripted demo answers.

  --provider NAME        whose model answers. Each takes its key from the environment:
                           anthropic         ANTHROPIC_API_KEY
                           openai-responses  OPENAI_API_KEY
                           openai            OPENAI_API_KEY; also any Chat Completions server
                           gemini            GEMINI_API_KEY
                           openrouter        OPENROUTER_API_KEY
                           ollama            needs none
  --model NAME           the provider's model; gemini, openrouter and ollama have a default
  --base-url URL         another server for that provider's API, ending in /v1
  --context-tokens N     the model's context window (default: as the provider lists it, or 128000)
  --timeout SECONDS      how long the model may be silent; 0 is for ever (default: 300)
  --prices IN,OUT[,CACHE_READ[,CACHE_WRITE]]
                         the model's prices, in USD per million tokens
  --quirks FILE          more rows for the table of what servers refuse, as JSON

  --agents FILE          named agents, as JSON
  --tools FILE           more tools: a JavaScript module whose default export is a list of them
  --mcp FILE             the tools of MCP servers, from the usual "mcpServers" JSON
  --mcp-sandbox PORT|URL the sandbox page of MCP Apps: a port for it (default: a free one), or
                         the address at which you serve it
  --acp "COMMAND"        front an Agent Client Protocol agent instead
  --workspace DIR        the folder that the agent works in (default: the current one)
  --allow-private-fetch  let the fetch tool reach private and local addresses

  The budget of one run, with its sub-agents:
  --max-model-calls N    (default: 400, or three times the agent's maxIterations if that is more)
  --max-tool-calls N     (default: 5000)
  --max-mb N             megabytes of all output, the results of tools included (default: 100)
  --max-model-mb N       megabytes that models write (default: 10)
  --max-cost N           in the currency of the prices (default: no limit)

  --data DIR             where sessions and the token are kept (default: ~/.liveturn)
  --redis URL            keep sessions in Redis, shared with other daemons
  --port N               0 takes a free one (default: ${usualPort}, or a free one if that is taken)
  --host ADDRESS         the address to listen on (default: 127.0.0.1)
  --allow-host NAME      another name that the daemon is reached by; may be repeated
  --allow-origin ORIGIN  let another site's pages in; may be repeated
  --no-open              do not open a browser
  -v, --version
  -h, --help

LIVETURN_TOKEN, if set, replaces the token in the data folder. Requests to the model honour
HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
`;

export class UsageError extends Error {}

export interface Provider {
  readonly provider: ProviderName;
  /** Absent for the first one that a local server has. */
  readonly model: string | undefined;
  readonly baseUrl: string | undefined;
  readonly apiKey: string | undefined;
  readonly keyVariable: string;
  readonly contextTokens: number | undefined;
  readonly timeoutMs: number | undefined;
  readonly prices: Prices | undefined;
  readonly quirksFile: string | undefined;
}

export interface Settings {
  readonly port: number | undefined;
  readonly host: string;
  readonly data: string;
  readonly workspace: string;
  readonly provider: Provider | undefined;
  readonly budget: Budget;
  readonly agentsFile: string | undefined;
  readonly toolsFile: string | undefined;
  readonly mcpFile: string | undefined;
  /** The port to serve the sandbox page on, or the address that it has already. */
  readonly mcpSandbox: number | string;
  readonly acp: string | undefined;
  readonly redis: string | undefined;
  readonly allowOrigins: readonly string[];
  readonly allowHosts: readonly string[];
  readonly allowPrivateFetch: boolean;
  readonly open: boolean;
}

const text = { type: 'string' } as const;
const texts = { type: 'string', multiple: true } as const;
const flag = { type: 'boolean' } as const;
const options = {
  provider: text,
  model: text,
  'base-url': text,
  'context-tokens': text,
  timeout: text,
  prices: text,
  quirks: text,
  'max-model-calls': text,
  'max-tool-calls': text,
  'max-mb': text,
  'max-model-mb': text,
  'max-cost': text,
  agents: text,
  tools: text,
  mcp: text,
  'mcp-sandbox': text,
  acp: text,
  workspace: text,
  'allow-private-fetch': flag,
  data: text,
  redis: text,
  port: text,
  host: text,
  'allow-host': texts,
  'allow-origin': texts,
  'no-open': flag,
  version: { ...flag, short: 'v' },
  help: { ...flag, short: 'h' },
} as const;

type Values = ReturnType<typeof parseArgs<{ options: typeof options }>>['values'];

const providerFlags = [
  'model',
  'base-url',
  'context-tokens',
  'timeout',
  'prices',
  'quirks',
] as const;

function numberOf(
  flag: string,
  text: string | undefined,
  least: number,
  most: number,
): number | undefined {
  if (text === undefined) return undefined;
  if (Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`--${flag} is a number from ${least} to ${most}, not "${text}".`);
}

function pricesOf(text: string | undefined): Prices | undefined {
  if (text === undefined) return undefined;
  if (!/^\d*\.?\d+(, ?\d*\.?\d+){1,3}$/.test(text.trim()))
    throw new Error(`--prices is two to four numbers, such as 3,15,0.3,3.75, not "${text}".`);
  const [input = 0, output = 0, cachedInput, cacheWrite] = text.split(',').map(Number);
  return { input, output, cachedInput, cacheWrite };
}

function providerOf(values: Values, env: NodeJS.ProcessEnv): Provider | undefined {
  const { provider, 'base-url': baseUrl } = values;
  if (provider === undefined) {
    const stray = providerFlags.find((name) => values[name] !== undefined);
    if (stray) throw new Error(`--${stray} and the other flags of a model need --provider.`);
    return undefined;
  }
  const name = provider.toLowerCase() as ProviderName;
  if (!providerNames.includes(name)) {
    throw new Error(`--provider is ${providerNames.join(' or ')}, not "${provider}".`);
  }
  if (values.acp !== undefined) throw new Error('Give --provider or --acp, not both.');
  const { keyVariables, isLocal, model: usualModel } = providerPresets[name];
  const model = values.model ?? usualModel;
  if (!model && !isLocal) throw new Error('--provider needs --model.');
  if (baseUrl !== undefined && !(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new Error(
      '--base-url must be an http or https address, such as http://127.0.0.1:11434/v1.',
    );
  }
  const keyVariable = keyVariables.find((known) => env[known]?.trim()) ?? keyVariables[0] ?? '';
  const apiKey = env[keyVariable]?.trim() || undefined;
  if (!apiKey && !baseUrl && !isLocal)
    throw new Error(`Set ${keyVariable} to use --provider ${name}.`);
  if (apiKey && /[^ -~]/.test(apiKey))
    throw new Error(`${keyVariable} holds a character that no key has; copy the key again.`);
  const seconds = numberOf('timeout', values.timeout, 0, 86_400);
  return {
    provider: name,
    model,
    baseUrl,
    apiKey,
    keyVariable,
    contextTokens: numberOf('context-tokens', values['context-tokens'], 1000, 100_000_000),
    timeoutMs: seconds === undefined ? undefined : seconds * 1000,
    prices: pricesOf(values.prices),
    quirksFile: values.quirks,
  };
}

function budgetOf(values: Values): Budget {
  function limit(
    flag: keyof Values & `max-${string}`,
    least: number,
    unit = 1,
  ): number | undefined {
    const amount = numberOf(flag, values[flag], least, 1_000_000);
    if (amount !== undefined && values.acp !== undefined)
      throw new Error(`An ACP agent keeps its own limits, so --${flag} does not apply.`);
    if (amount && least === 1 && !Number.isInteger(amount))
      throw new Error(`--${flag} is a whole number, not "${values[flag]}".`);
    return amount && amount * unit;
  }
  return {
    modelCalls: limit('max-model-calls', 1),
    toolCalls: limit('max-tool-calls', 1),
    bytes: limit('max-mb', 0.001, 1e6),
    modelBytes: limit('max-model-mb', 0.001, 1e6),
    cost: limit('max-cost', 0.0001),
  };
}

function portOf(port: string | undefined): number | undefined {
  if (port === undefined) return undefined;
  if (/^\d+$/.test(port) && Number(port) <= 65535) return Number(port);
  throw new Error(`--port is a number from 0 to 65535, not "${port}".`);
}

function sandboxOf({ mcp, 'mcp-sandbox': place }: Values): number | string {
  if (place === undefined) return 0;
  if (mcp === undefined) throw new Error('--mcp-sandbox needs --mcp.');
  if (/^\d+$/.test(place) && Number(place) <= 65535) return Number(place);
  if (/^https?:\/\//i.test(place) && URL.canParse(place)) return new URL(place).href;
  throw new Error(`--mcp-sandbox is a port, or an http or https address, not "${place}".`);
}

export function parseFlags(args: string[], env: NodeJS.ProcessEnv): Settings | 'help' | 'version' {
  try {
    const { values } = parseArgs({ args, options });
    if (values.help) return 'help';
    if (values.version) return 'version';
    const empty = Object.entries(values).find(
      ([, value]) => typeof value === 'string' && !value.trim(),
    );
    if (empty) throw new Error(`--${empty[0]} needs a value.`);
    const ownFlag =
      (values.agents && '--agents') ?? (values.tools && '--tools') ?? (values.mcp && '--mcp');
    if (values.acp && ownFlag)
      throw new Error(
        `An ACP agent brings its own prompt and tools, so ${ownFlag} does not apply.`,
      );
    return {
      port: portOf(values.port),
      host: values.host ?? '127.0.0.1',
      data: path.resolve(values.data ?? path.join(os.homedir(), '.liveturn')),
      workspace: path.resolve(values.workspace ?? '.'),
      provider: providerOf(values, env),
      budget: budgetOf(values),
      agentsFile: values.agents,
      toolsFile: values.tools,
      mcpFile: values.mcp,
      mcpSandbox: sandboxOf(values),
      acp: values.acp,
      redis: values.redis,
      allowOrigins: (values['allow-origin'] ?? []).map(normalizeOrigin),
      allowHosts: values['allow-host'] ?? [],
      allowPrivateFetch: values['allow-private-fetch'] ?? false,
      open: !values['no-open'],
    };
  } catch (cause) {
    throw new UsageError((cause as Error).message, { cause });
  }
}
