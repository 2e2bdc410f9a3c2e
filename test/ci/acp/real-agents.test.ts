// Installs Gemini CLI and the Codex adapter, and runs scenarios.ts against them in a network
// namespace that has only loopback. These programs call home by default, so they run nowhere else.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { root } from '../../../scripts/lib/project.mjs';

const packages = {
  GEMINI: ['@google/gemini-cli@0.72.0', 'gemini'],
  CODEX: ['@agentclientprotocol/codex-acp@2.13.0', 'codex-acp'],
};

const withOnlyLoopback = (command: string[], options = {}) =>
  spawnSync('unshare', ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command], {
    encoding: 'utf8',
    ...options,
  });

/** Gives the package's program. The folder is kept between runs. */
function install([spec, program]: string[]) {
  const folder = path.join(os.homedir(), '.cache/liveturn/acp', spec.replace('/', '+'));
  const done = path.join(folder, 'installed');
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true });
    const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags, spec], { cwd: folder });
    writeFileSync(done, '');
  }
  return path.join(folder, 'node_modules/.bin', program);
}

const probe = withOnlyLoopback(['true']);
const skip =
  probe.status !== 0 &&
  `The network cannot be cut off here, which takes Linux, root, unshare and ip: ${probe.error?.message ?? probe.stderr.trim()}`;

it('Gemini CLI and Codex work behind the daemon, in a browser', { skip }, () => {
  const programs = Object.entries(packages).map(([name, entry]) => [name, install(entry)]);
  const { NODE_TEST_CONTEXT, ...env } = process.env;
  const node = [process.execPath, '--import', './test/support/register-tsx.mjs'];
  const { status, stdout, stderr } = withOnlyLoopback(
    [...node, '--test-reporter=spec', 'test/ci/acp/scenarios.ts'],
    { cwd: root, env: { ...env, ...Object.fromEntries(programs) }, timeout: 600_000 },
  );
  console.log(stdout);
  expect(status, stderr).to.equal(0);
});
