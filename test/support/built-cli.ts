// Runs the built command line. It imports no source, so tests of the package alone can use it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { root } from '../../scripts/lib/project.mjs';
import { temporaryFolder } from './loopback.js';
import { until } from './until.js';

const builtCli = path.join(root, 'dist/hosts/daemon/src/bin.js');

/** Runs the built command line. No real key, token or proxy of this machine reaches it. */
export function runCli(args: string[], { env = {}, cli = builtCli, nodeArgs = [] } = {}) {
  const isKept = ([name]) => !/_API_KEY$|_PROXY$|^LIVETURN_TOKEN$|^NODE_TEST_CONTEXT$/i.test(name);
  const inherited = Object.fromEntries(Object.entries(process.env).filter(isKept));
  const child = spawn(process.execPath, [...nodeArgs, cli, ...args], {
    env: { ...inherited, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  const ended = once(child, 'close').then(
    ([code]) => (process.off('exit', kill), { code, ...output }),
  );
  return { child, output, ended };
}

/** The real daemon on a free port, with a data folder and a workspace of its own. */
export async function spawnDaemon(
  flags: string[] = [],
  { data = temporaryFolder(), workspace = temporaryFolder(), port = 0, ...options } = {},
) {
  const { child, output, ended } = runCli(
    ['--port', String(port), '--data', data, '--workspace', workspace, '--no-open', ...flags],
    options,
  );
  await until(() => output.stdout.includes('\n') || child.exitCode !== null, 'the address', 60_000);
  if (!output.stdout) throw new Error((await ended).stderr);
  const address = output.stdout.trim();
  const { origin, searchParams, port: taken } = new URL(address);
  return {
    address,
    origin,
    data,
    workspace,
    output,
    child,
    token: searchParams.get('token')!,
    stop: (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), ended),
    /** Starts another on the same port and folders. Stop this one first. */
    again: (newFlags = flags) =>
      spawnDaemon(newFlags, { ...options, data, workspace, port: Number(taken) }),
  };
}
