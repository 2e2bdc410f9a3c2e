import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { providerNames, type ProviderName } from '#agent';
import { normalizeOrigin } from '../server/guard.js';

export const usualPort = 4680;

export const help = `Usage: liveturn [options]
       liveturn inspect [--summary] FILE

Starts the daemon and prints the address to open. With no provider, a scripted demo answers.

  --provider NAME        anthropic or openai (also Ollama, llama.cpp and OpenRouter). The key
                         comes from ANTHROPIC_API_KEY or OPENAI_API_KEY
  --model NAME           the provider's model
  --base-url URL         another server for that provider's API, ending in /v1
  --agents FILE          named agents, as JSON
  --tools FILE           more tools: a JavaScript module whose default export is a list of them
  --acp "COMMAND"        front an Agent Client Protocol agent instead
  --workspace DIR        the folder that the agent works in (default: the current one)
  --allow-private-fetch  let the fetch tool reach private and local addresses

  --data DIR             where sessions and the token are kept (default: ~/.liveturn)
  --redis URL            keep sessions in Redis, shared with other daemons
  --port N               0 takes a free one (default: ${usualPort}, or a free one if that is taken)
  --host ADDRESS         the address to listen on (default: 127.0.0.1)
  --allow-host NAME      another name that the daemon is reached by; may be repeated
  --allow-origin ORIGIN  let another site's pages in; may be repeated
  --no-open              do not open a browser
  -v, --version
  -h, --help

LIVETURN_TOKEN, if set, replaces the token in the data folder.
`;

export class UsageError extends Error {}

export interface Provider {
  readonly provider: ProviderName;
  readonly model: string;
  readonly baseUrl: string | undefined;
  readonly apiKey: string | undefined;
}

export interface Settings {
  readonly port: number | undefined;
  readonly host: string;
  readonly data: string;
  readonly workspace: string;
  readonly provider: Provider | undefined;
  readonly agentsFile: string | undefined;
  readonly toolsFile: string | undefined;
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
  agents: text,
  tools: text,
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

function providerOf(
  { provider, model, 'base-url': baseUrl, acp }: Values,
  env: NodeJS.ProcessEnv,
): Provider | undefined {
  if (provider === undefined) {
    if (model ?? baseUrl) throw new Error('--model and --base-url need --provider.');
    return undefined;
  }
  const name = provider.toLowerCase() as ProviderName;
  if (!providerNames.includes(name)) {
    throw new Error(`--provider is ${providerNames.join(' or ')}, not "${provider}".`);
  }
  if (acp !== undefined) throw new Error('Give --provider or --acp, not both.');
  if (!model) throw new Error('--provider needs --model.');
  if (baseUrl !== undefined && !(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new Error(
      '--base-url must be an http or https address, such as http://127.0.0.1:11434/v1.',
    );
  }
  const variable = `${name.toUpperCase()}_API_KEY`;
  const apiKey = env[variable]?.trim() || undefined;
  if (!apiKey && !baseUrl) throw new Error(`Set ${variable} to use --provider ${name}.`);
  return { provider: name, model, baseUrl, apiKey };
}

function portOf(port: string | undefined): number | undefined {
  if (port === undefined) return undefined;
  if (/^\d+$/.test(port) && Number(port) <= 65535) return Number(port);
  throw new Error(`--port is a number from 0 to 65535, not "${port}".`);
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
    const ownFlag = (values.agents && '--agents') ?? (values.tools && '--tools');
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
      agentsFile: values.agents,
      toolsFile: values.tools,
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
