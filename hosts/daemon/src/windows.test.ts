import { expect } from 'chai';
import fs from 'node:fs/promises';
import path from 'node:path';
import { describe, it } from 'node:test';
import { callTool } from '#agent/testing/chat.js';
import { planPatch } from '#patch';
import { temporaryFolder } from '../../../test/support/loopback.js';
import { execTool } from './tools/exec.js';
import { killTree } from './tools/process-tree.js';
import { despiteLocks } from './workspace/files.js';
import { openDiskWorkspace } from './workspace/index.js';
import { resolveInside } from './workspace/resolve.js';

/** Records what would be run. PowerShell answers with these rows of process id and start time. */
function windows(rows = () => []) {
  const runs: string[] = [];
  const run = (program, args) => {
    runs.push([program, ...args].join(' '));
    return program === 'powershell.exe' ? rows().join('\r\n') : '';
  };
  return { runs, system: { platform: 'win32' as const, run } };
}

async function workspaceOnWindows(test) {
  const root = temporaryFolder();
  const workspace = await openDiskWorkspace({ root, journalFolder: temporaryFolder() });
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  test.after(() => Object.defineProperty(process, 'platform', { value: platform }));
  return { root, workspace };
}

const failure = (code: string) => Object.assign(new Error(code), { code });

describe('with Windows as the platform', () => {
  it('tells the model the system and the shell', () => {
    const on = (platform) => execTool('.', { platform, run: () => '' }).description;
    expect(on('win32')).to.include('Windows').and.include('cmd.exe');
    expect(on('darwin')).to.include('macOS').and.include('/bin/sh');
    expect(on('linux')).to.include('Linux').and.include('/bin/sh');
  });

  it('ends a running tree with taskkill', () => {
    const { runs, system } = windows();
    killTree(41, system);
    expect(runs).to.eql(['taskkill /pid 41 /t /f']);
  });

  it('ends what a shell left behind, but not the children of another holder of its id', async () => {
    const start = Date.now();
    const { runs, system } = windows(() => [
      `11 ${start - 60_000}`,
      `12 ${start + 1}`,
      `13 ${Date.now() + 60_000}`,
    ]);
    const pid = await callTool(execTool(temporaryFolder(), system), { command: 'echo $$' });
    expect(runs[0]).to.include(`ParentProcessId=${String(pid).trim()}'`);
    expect(runs.slice(1)).to.eql(['taskkill /pid 12 /t /f']);
  });

  it('writes a file that is locked for a moment', async (test) => {
    const { root, workspace } = await workspaceOnWindows(test);
    const { rename } = fs;
    const locks = ['EPERM', 'EBUSY'];
    test.mock.method(fs, 'rename', (from, to) =>
      to.endsWith('a.txt') && locks.length
        ? Promise.reject(failure(locks.pop()))
        : rename(from, to),
    );
    await workspace.write([{ path: 'a.txt', before: null, after: 'a\n' }]);
    expect(locks).to.eql([]);
    expect(await fs.readFile(path.join(root, 'a.txt'), 'utf8')).to.equal('a\n');
  });

  it('does not try again after another error, or on another platform', async (test) => {
    for (const [code, platform] of [
      ['ENOSPC', 'win32'],
      ['EPERM', 'linux'],
    ] as const) {
      const change = test.mock.fn(() => Promise.reject(failure(code)));
      expect(await despiteLocks(change, platform).catch((error) => error.code)).to.equal(code);
      expect(change.mock.callCount()).to.equal(1);
    }
  });

  it('refuses names that are not plain files there', async (test) => {
    const { root, workspace } = await workspaceOnWindows(test);
    const devices = ['NUL', 'con.txt', 'src/Aux .tar.gz', 'COM1/a', 'lpt²'];
    for (const name of [...devices, 'notes.txt:hidden', 'a.', 'a /b', 'what?']) {
      const patch = `--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+a\n`;
      expect((await planPatch(patch, workspace.read)).message, name).to.include('on Windows');
      expect(await resolveInside(root, name, 'linux')).to.equal(path.join(root, name));
    }
    for (const name of ['console.txt', 'null', 'com10', '.env', './a/../b c.txt']) {
      expect(await workspace.read(name), name).to.equal(null);
    }
  });
});
