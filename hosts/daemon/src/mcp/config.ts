// Reads the `mcpServers` file that MCP clients share, in the dialects that they write it in.
import os from 'node:os';
import path from 'node:path';
import * as v from 'valibot';

type Strings = Readonly<Record<string, string>>;

export type Endpoint =
  | {
      readonly command: string;
      readonly args: string[];
      readonly env: Strings;
      readonly cwd: string;
    }
  | { readonly url: URL; readonly headers: Strings; readonly isSse: boolean };

export interface ServerConfig {
  readonly name: string;
  readonly endpoint: Endpoint;
  /** How long the server may be silent, while it starts and during a call. */
  readonly timeoutMs: number;
  /** The values of its settings that are blanked out like keys. */
  readonly secrets: readonly string[];
  /** Whether anybody may call the tool. */
  offers(tool: string): boolean;
  /** Whether the tool runs without asking. */
  allows(tool: string): boolean;
}

/** What the file's variables and relative paths refer to. */
export interface Surroundings {
  readonly env: NodeJS.ProcessEnv;
  readonly workspace: string;
}

// No message quotes a value, since any of them may be a secret.
const text = v.string('must be text');
const flag = v.boolean('must be true or false');
const scalar = v.pipe(
  v.union([v.string(), v.number(), v.boolean()], 'must be text'),
  v.transform(String),
);
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const record = v.custom<Record<string, unknown>>(isRecord, 'must be an object');
const scalars = v.nullish(v.pipe(record, v.record(v.string(), scalar)), {});
const names = v.nullish(v.array(text, 'must be a list of tool names'));
const allowList = v.nullish(
  v.union([flag, v.array(text)], 'must be a list of tool names, or true for all'),
);

/** Fields that only another client knows are ignored. */
const entry = v.object({
  type: v.nullish(text),
  transport: v.fallback(v.optional(text), undefined),
  command: v.nullish(text),
  args: v.nullish(v.array(scalar, 'must be a list'), []),
  env: scalars,
  cwd: v.nullish(text),
  url: v.nullish(text),
  serverUrl: v.nullish(text),
  httpUrl: v.nullish(text),
  headers: scalars,
  timeout: v.nullish(v.pipe(v.number('must be a number'), v.gtValue(0, 'must be above 0')), 60),
  disabled: v.nullish(flag),
  enabled: v.nullish(flag),
  autoApprove: allowList,
  alwaysAllow: allowList,
  trust: v.nullish(flag),
  includeTools: names,
  excludeTools: names,
  disabledTools: names,
});
type Entry = v.InferOutput<typeof entry>;

const mostServers = 100;
const longestTimeoutMs = 86_400_000;

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`, and notes each variable in `used`. */
function expand(value: string, { env, workspace }: Surroundings, used: [string, string][]): string {
  const folders = new Map([
    ['workspaceFolder', workspace],
    ['userHome', os.homedir()],
  ]);
  const variable = /\$\{(?:env:)?(\w+|input:[^}]*)(?::-([^}]*))?\}/g;
  return value.replace(variable, (written, name: string, fallback: string | undefined) => {
    if (name.toUpperCase() === 'LIVETURN_TOKEN')
      throw new Error(`uses ${written}, but no server is given the daemon's token`);
    if (name.startsWith('input:'))
      throw new Error(`uses ${written}; write \${NAME} to take it from the environment`);
    const found = folders.get(name) ?? (env[name] || fallback) ?? env[name];
    if (found === undefined) throw new Error(`uses ${written}, but ${name} is not set`);
    used.push([name, found]);
    return found;
  });
}

const secretName = /key|token|secret|passw|auth|cookie/i;
const plainHeader = /^(accept|content-type|user-agent)$/i;
const filePath = /^(~|\.{0,2}|[a-z]:)[\\/]/i;

/** The parts of a setting that are secret. Blanking a path or a host would mangle ordinary text. */
function secretsOf([name, value]: readonly [string, string]): string[] {
  if (/^[\w+]+:\/\//.test(value) && URL.canParse(value)) {
    const { username, password, searchParams, pathname } = new URL(value);
    const longSegments = pathname.split('/').filter(({ length }) => length >= 20);
    return [password || username, ...searchParams.values(), ...longSegments].filter(Boolean);
  }
  if (plainHeader.test(name) || (filePath.test(value) && !secretName.test(name))) return [];
  return [value.trim().replace(/^(bearer|basic|token)\s+/i, '')];
}

function endpointOf(entry: Entry, workspace: string, fill: (value: string) => string): Endpoint {
  const filled = (values: Strings): Strings =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));
  const address = entry.url || entry.serverUrl || entry.httpUrl;
  const stated = entry.type ?? entry.transport;
  if (!stated && address && entry.command) throw new Error('has both "command" and "url"');
  const type = stated?.toLowerCase().replace(/[-_]/g, '') ?? (address ? 'http' : 'stdio');
  if (type === 'stdio' || type === 'local') {
    if (!entry.command?.trim())
      throw new Error(stated ? 'needs a "command"' : 'needs a "command" or a "url"');
    const located = (value: string): string => fill(value).replace(/^~(?=[\\/]|$)/, os.homedir);
    return {
      command: located(entry.command.trim()),
      args: entry.args.map(fill),
      env: filled(entry.env),
      cwd: path.resolve(workspace, located(entry.cwd ?? '.')),
    };
  }
  if (!['http', 'streamablehttp', 'remote', 'sse'].includes(type))
    throw new Error(`has the type "${stated}", which is not "stdio", "http" or "sse"`);
  const url = fill(address ?? '').trim();
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new Error('needs a "url" that begins with http:// or https://');
  if (new URL(url).password || new URL(url).username)
    throw new Error('has a password in its "url"; give it in an Authorization header');
  const headers = filled(entry.headers);
  const isMalformed = ([name, value]: [string, string]): boolean =>
    /[^\w.-]/.test(name) || /[^\t -~]/.test(value.trim());
  const [malformed] = Object.entries(headers).find(isMalformed) ?? [];
  if (malformed) throw new Error(`has a character that no header may have in "${malformed}"`);
  return { url: new URL(url), headers, isSse: type === 'sse' };
}

function serverOf(name: string, json: unknown, around: Surroundings): ServerConfig | undefined {
  if (isRecord(json) && (json.disabled === true || json.enabled === false)) return undefined;
  const result = v.safeParse(v.pipe(record, entry), json);
  if (!result.success) {
    const [issue] = result.issues;
    const field = v.getDotPath(issue);
    throw new Error(field ? `has "${field}", which ${issue.message}` : issue.message);
  }
  const { timeout, autoApprove, alwaysAllow, trust, includeTools, ...rest } = result.output;
  const used: [string, string][] = [];
  const endpoint = endpointOf(result.output, around.workspace, (value) =>
    expand(value, around, used),
  );
  const settings =
    'url' in endpoint ? { ...endpoint.headers, '': endpoint.url.href } : endpoint.env;
  const allowed = [autoApprove, alwaysAllow, trust].flat();
  const excluded = [rest.excludeTools, rest.disabledTools].flat();
  return {
    name,
    endpoint,
    // Some clients count it in seconds, and others in milliseconds.
    timeoutMs: Math.min(timeout < 1000 ? timeout * 1000 : timeout, longestTimeoutMs),
    secrets: [...new Set([...Object.entries(settings), ...used].flatMap(secretsOf))],
    offers: (tool) => (includeTools?.includes(tool) ?? true) && !excluded.includes(tool),
    allows: (tool) => [true, '*', tool].some((grant) => allowed.includes(grant)),
  };
}

/** The servers of a file that are not disabled. It throws with a line for each server at fault. */
export function parseServers(json: unknown, around: Surroundings): ServerConfig[] {
  const servers = isRecord(json) ? (json.mcpServers ?? json.servers) : undefined;
  if (!isRecord(servers))
    throw new Error('It needs "mcpServers": an object with an entry for each server, by name.');
  if (Object.keys(servers).length > mostServers)
    throw new Error(`It can hold at most ${mostServers} servers.`);
  const faults: string[] = [];
  const configs = Object.entries(servers).flatMap(([name, server]) => {
    try {
      return serverOf(name, server, around) ?? [];
    } catch (error) {
      faults.push(`The server "${name}" ${(error as Error).message}.`);
      return [];
    }
  });
  if (faults.length > 0) throw new Error(faults.slice(0, 10).join('\n'));
  return configs;
}
