import { execFile, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { root } from '../../scripts/lib/project.mjs';
import { temporaryFolder } from './loopback.js';
import { until } from './until.js';

/** A user's environment: nothing of the test run, no key, and no tool that reports home. */
const usersEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(NODE_TEST|TSX_|npm_(package|lifecycle|config_local_prefix))|API_KEY$/.test(name),
    ),
  ),
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NG_CLI_ANALYTICS: 'false',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  npm_config_prefer_offline: 'true',
  npm_config_engine_strict: 'true',
};

/** Gives what a command printed, or throws with all of it. */
export async function run(cwd: string, command: string, ...args: string[]) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env: usersEnv })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** Packs the package into a folder, and gives the tarball's path. */
export async function pack(folder = temporaryFolder()) {
  const printed = await run(root, 'npm', 'pack', '--silent', '--pack-destination', folder);
  return path.join(folder, printed.trim().split('\n').at(-1)!);
}

/** A new project outside the checkout, after `npm install` with these arguments. */
export async function projectWith(...args: string[]) {
  const folder = temporaryFolder();
  writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', 'install', ...args);
  return folder;
}

/** Runs a command line such as `npm start`, with a free `PORT`, until it prints its address. */
export async function startServer(cwd: string, command: string, env = {}) {
  // In a group of its own, so that stopping it reaches the server beneath npm.
  const child = spawn('bash', ['-ec', command], {
    cwd,
    env: { ...usersEnv, PORT: '0', ...env },
    detached: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const stop = () => void (child.exitCode === null && process.kill(-child.pid!));
  const address = () =>
    /http:\/\/127\.0\.0\.1:[1-9]\d*(?=[/\s])/.exec(stripVTControlCharacters(output))?.[0];
  await until(() => address() || child.exitCode !== null, 'the address', 300_000).catch(stop);
  if (!address()) throw new Error(output);
  return { url: `${address()}/`, output: () => output, stop };
}
