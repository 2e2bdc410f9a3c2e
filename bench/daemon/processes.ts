import { fork, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { temporaryFolder } from '../../test/support/loopback.js';
import type { GeneratorMessage } from './generator.js';

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export interface Generator {
  readonly baseUrl: string;
  /** When the request with this name was closed by its client. */
  readonly closedAt: Map<string, number>;
  stop(): void;
}

export async function startGenerator(): Promise<Generator> {
  const child = fork(beside('generator.ts'));
  const [{ port }] = await once(child, 'message');
  const closedAt = new Map<string, number>();
  child.on(
    'message',
    (message: GeneratorMessage) => 'closed' in message && closedAt.set(message.closed, message.at),
  );
  return { baseUrl: `http://127.0.0.1:${port}/v1`, closedAt, stop: () => child.disconnect() };
}

export interface Subject {
  readonly address: string;
  readonly child: ChildProcess;
  nextLine(): Promise<string>;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

async function start(args: string[]): Promise<Subject> {
  const { OPENAI_API_KEY, ...env } = process.env;
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => child.kill('SIGKILL'));
  const lines = createInterface(child.stdout);
  const nextLine = async (): Promise<string> => (await once(lines, 'line'))[0];
  const stop = (signal?: NodeJS.Signals): Promise<unknown> => (
    child.kill(signal),
    once(child, 'exit')
  );
  return { address: await nextLine(), child, nextLine, stop };
}

export const startRelay = ({ baseUrl }: Generator): Promise<Subject> =>
  start([...process.execArgv, beside('relay.ts'), baseUrl]);

/** The built daemon, with the reference agent on the generator. */
export function startDaemon({ baseUrl }: Generator, data = temporaryFolder()): Promise<Subject> {
  const node = ['--expose-gc', '--import', new URL('memory-probe.mjs', import.meta.url).href];
  const model = ['--provider', 'openai', '--model', 'm', '--base-url', baseUrl];
  const place = ['--port', '0', '--data', data, '--workspace', data, '--no-open'];
  return start([...node, beside('../../dist/hosts/daemon/src/bin.js'), ...model, ...place]);
}
