import { expect } from 'chai';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createEngine } from '#core';
import { withReview } from '#patch/review/review.js';
import { openDiskWorkspace } from './index.js';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'liveturn-workspace-'));
after(() => fs.rmSync(scratch, { recursive: true }));

async function setUp(files: Record<string, string | Buffer>) {
  const base = fs.mkdtempSync(path.join(scratch, 'case-'));
  const options = { root: path.join(base, 'root'), journalFolder: path.join(base, 'journal') };
  const at = (name: string) => path.join(options.root, name);
  fs.mkdirSync(options.root);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  }
  /** Every entry under the root, with its mode and its bytes. */
  const snapshot = () =>
    Object.fromEntries(
      fs.readdirSync(options.root, { recursive: true }).map((name) => {
        const stats = fs.lstatSync(at(name));
        return [name, [stats.mode, stats.isFile() && fs.readFileSync(at(name), 'hex')]];
      }),
    );
  return { options, at, snapshot, workspace: await openDiskWorkspace(options) };
}

const failure = (promise: Promise<unknown>) =>
  promise.then(
    () => 'It succeeded.',
    (error) => error.message,
  );
const create = (path: string) => ({ path, before: null, after: 'new\n' });
const files = { a: 'a\n', b: 'b\n', c: 'c\n' };
const changes = [
  { path: 'a', before: 'a\n', after: 'A\n' },
  { path: 'b', before: 'b\n', after: null },
  create('x/y/z'),
  { path: 'c', before: 'c\n', after: 'C\n' },
];

describe('reading from disk', () => {
  it('lists files, without .git and node_modules', async () => {
    const { workspace } = await setUp({
      z: '',
      'd/e/f': '',
      '.git/HEAD': '',
      'd/node_modules/m': '',
    });
    expect([await workspace.list(), await workspace.list('./d/')]).to.eql([
      ['d/e/f', 'z'],
      ['d/e/f'],
    ]);
    expect(await failure(workspace.list('nope'))).to.equal('There is no folder nope.');
  });

  it('gives exact text, and names a file that is not text', async () => {
    const { workspace } = await setUp({
      text: '\uFEFFa\r\n',
      binary: Buffer.from([1, 0, 2]),
      latin: Buffer.from('caf\xe9', 'latin1'),
      wide: Buffer.from('\uFEFFa', 'utf16le'),
      huge: Buffer.alloc(9 << 20, 'a'),
      'folder/f': '',
    });
    expect([await workspace.read('text'), await workspace.read('text/none')]).to.eql([
      '\uFEFFa\r\n',
      null,
    ]);
    const causes = {
      binary: 'a binary',
      latin: 'not valid UTF-8',
      wide: 'not valid UTF-8',
      huge: 'larger',
      folder: 'a folder',
    };
    for (const [name, cause] of Object.entries(causes)) {
      expect(await failure(workspace.read(name))).to.contain(`${name} is ${cause}`);
    }
  });
});

describe('links', () => {
  it('are never followed out of the root or into .git', async () => {
    const { workspace, at } = await setUp({ '.git/config': 'c', '../beside/note': 'n' });
    const links = {
      out: '../beside',
      note: '../beside/note',
      dangling: '../beside/new',
      meta: '.git',
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at(name));

    for (const name of [
      'out/note',
      'out/d/new',
      'note',
      'dangling',
      'meta/hooks/x',
      '../beside/new',
    ]) {
      expect(await failure(workspace.read(name))).to.match(/outside the root|broken link|\.git/);
      expect(await failure(workspace.write([create(name)]))).to.contain(name);
    }
    expect(await workspace.list()).to.eql([]);
    expect([fs.readdirSync(at('../beside')), fs.readdirSync(at('.git'))]).to.eql([
      ['note'],
      ['config'],
    ]);
  });

  it('stay links when the file that they lead to is edited', async () => {
    const { workspace, at } = await setUp(files);
    fs.symlinkSync('a', at('link'));
    const edit = { path: 'link', before: 'a\n', after: 'A\n' };
    expect(await failure(workspace.write([edit, changes[0]]))).to.contain('the same file');
    expect(await failure(workspace.write([{ ...edit, after: null }]))).to.contain('is a link');
    await workspace.write([edit]);
    expect([fs.readlinkSync(at('link')), await workspace.read('a')]).to.eql(['a', 'A\n']);
  });
});

describe('writing to disk', () => {
  it('keeps modes, and undo puts back the bytes, the modes and the folders', async () => {
    const { workspace, at, snapshot } = await setUp(files);
    for (const [name, mode] of Object.entries({ a: 0o755, b: 0o600, c: 0o750 }))
      fs.chmodSync(at(name), mode);
    fs.mkdirSync(at('empty'));
    const before = snapshot();
    const delta = [
      '```diff\n--- a/a\n+++ b/a\n@@\n-a\n+A\n--- a/b\n+++ /dev/null\n@@\n-b',
      'diff --git a/c b/empty/x/y/c\nrename from c\nrename to empty/x/y/c',
      'diff --git a/empty/x/s b/empty/x/s\nnew file mode 100755\n```',
    ].join('\n');
    const runner = () => [{ type: 'message.delta', kind: 'text', delta }];
    const host = withReview(createEngine({ runner }), workspace);
    await host.dispatch({ type: 'send', prompt: { id: '1', text: 'go' } });
    while (host.conversation.run) await new Promise(setImmediate);
    const patchId = host.conversation.patches[0].id;

    await host.dispatch({ type: 'patch.apply', patchId });
    const modes = ['a', 'empty/x/y/c', 'empty/x/s'].map(
      (name) => fs.statSync(at(name)).mode & 0o777,
    );
    expect(modes).to.eql([0o755, 0o750, 0o755]);
    await host.dispatch({ type: 'patch.undo', patchId });
    expect(snapshot()).to.eql(before);
  });

  it('takes back the earlier files when a later one cannot be written', async () => {
    const { workspace, snapshot } = await setUp(files);
    const before = snapshot();
    for (const name of ['c2/' + 'n'.repeat(300), 'keep/under']) {
      await workspace.write([create('keep')]);
      expect(await failure(workspace.write([...changes, create(name)]))).to.match(
        /could not be written.*Nothing was changed/,
      );
      await workspace.write([{ path: 'keep', before: 'new\n', after: null }]);
      expect(snapshot()).to.eql(before);
    }
  });

  it('lets only the first of two competing writes through', async () => {
    const { workspace } = await setUp(files);
    const results = await Promise.allSettled([workspace.write(changes), workspace.write(changes)]);
    expect(results.map(({ status }) => status)).to.eql(['fulfilled', 'rejected']);
  });

  it('does not write into its own journal', async () => {
    const { options, at } = await setUp({});
    const workspace = await openDiskWorkspace({ ...options, journalFolder: at('data') });
    expect(await failure(workspace.write([create('data/x')]))).to.contain("liveturn's own data");
  });
});

describe('a kill during a write', () => {
  const script = fileURLToPath(new URL('testing/killed-write.ts', import.meta.url));
  const killAt = (step: number, options) =>
    spawnSync(process.execPath, [
      '--import',
      'tsx',
      script,
      JSON.stringify({ options, changes, step }),
    ]);

  it('leaves all of the files as they were, at whichever step it comes', async () => {
    const { options, snapshot } = await setUp(files);
    const before = snapshot();
    let step = 2;
    for (; killAt(step, options).signal === 'SIGKILL'; step++) {
      await openDiskWorkspace(options);
      expect(snapshot(), `step ${step}`).to.eql(before);
    }
    expect(step).to.be.above(changes.length + 2);
    expect(await (await openDiskWorkspace(options)).list()).to.eql(['a', 'c', 'x/y/z']);
  });

  it('spares a file that was edited before the restart, and keeps its earlier text', async () => {
    const { options, at } = await setUp(files);
    killAt(5, options);
    fs.writeFileSync(at('a'), 'mine\n');
    const warnings = [];
    const workspace = await openDiskWorkspace({ ...options, warn: (text) => warnings.push(text) });
    expect([await workspace.read('a'), await workspace.read('b')]).to.eql(['mine\n', 'b\n']);
    expect(fs.readFileSync(/is in (.*)\.$/.exec(warnings[0])[1], 'utf8')).to.contain('"a\\n"');
  });

  it('refuses a journal from a newer version', async () => {
    const { options } = await setUp(files);
    killAt(4, options);
    const [name] = fs.readdirSync(options.journalFolder);
    fs.writeFileSync(path.join(options.journalFolder, name), '{"version":2}');
    expect(await failure(openDiskWorkspace(options))).to.contain('newer liveturn');
  });
});
