import { expect } from 'chai';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { before, describe, it } from 'node:test';
import { readJson, root } from '../../../scripts/lib/project.mjs';
import { subpaths } from '../../../scripts/lib/subpaths.mjs';
import { pack, projectWith, run } from '../../support/consumer.js';
import { runCli, startDaemon } from '../../support/daemon-process.js';
import { temporaryFolder } from '../../support/loopback.js';

const { version, devDependencies } = readJson('package.json');
const pinned = (...names: string[]) => names.map((name) => `${name}@${devDependencies[name]}`);
const tool = (name: string) => path.join(root, 'node_modules/.bin', name);
const cliIn = (project: string) => path.join(project, 'node_modules/.bin/liveturn');
const specifiers = subpaths().map(({ specifier }) => specifier);

async function expectImports(project: string, wanted: string[]) {
  const script = `for (const name of ${JSON.stringify(wanted)}) await import(name); console.log('ok')`;
  expect(await run(project, 'node', '--input-type=module', '-e', script)).to.equal('ok\n');
}

async function expectToWork(project: string) {
  await expectImports(project, specifiers);
  expect(await run(project, cliIn(project), '--version')).to.equal(`${version}\n`);
  const daemon = await startDaemon([], { cli: cliIn(project) });
  try {
    const script = /src="(.+?\.js)"/.exec(await (await fetch(daemon.origin)).text())![1];
    expect(await (await fetch(new URL(script, daemon.origin))).text()).to.include('agent-chat');
  } finally {
    await daemon.stop();
  }
  for (const file of ['dist/bundle/liveturn.js', 'dist/types/jsx.d.ts', 'custom-elements.json']) {
    expect(existsSync(path.join(project, 'node_modules/liveturn', file)), file).to.be.true;
  }
}

describe('the tarball', () => {
  let tarball: string, project: string;
  before(async () => {
    tarball = await pack();
    const peers = ['react', 'react-dom', '@types/react', '@types/react-dom', '@types/node'];
    project = await projectWith(tarball, ...pinned(...peers));
  });

  it('runs the daemon, and imports every subpath under Node', () => expectToWork(project));

  it('is clean for publint and attw', async () => {
    await run(root, tool('publint'), 'run', tarball, '--strict');
    const entrypoints = specifiers.map((specifier) => specifier.replace('liveturn', '.'));
    await run(root, tool('attw'), tarball, '--profile=esm-only', '--entrypoints', ...entrypoints);
  });

  it('has typings that check, and that refuse a wrong property', async () => {
    const imports = specifiers.filter((name) => name !== 'liveturn/types/vue');
    const source = `${imports.map((name) => `import '${name}';`).join('\n')}
      import { AgentChat, StreamMessage } from 'liveturn/react';
      <agent-chat thinking="open" className="a" onlt-send={(event) => event.text.length} />;
      <stream-message fold-code={3} ref={(message) => message?.appendText('a')} />;
      <AgentChat verbose onSend={(event) => event.text.length} ref={(chat) => void chat?.src} />;
      // @ts-expect-error There is no such mode.
      <agent-chat thinking="loud" />;
      // @ts-expect-error The text is a string.
      <StreamMessage text={1} />;
      // @ts-expect-error It fires no such event.
      <StreamMessage onSend={() => {}} />;`;
    writeFileSync(path.join(project, 'app.tsx'), source);
    const options = '--noEmit --strict --module nodenext --jsx react-jsx --types node';
    await run(project, tool('tsc'), ...options.split(' '), 'app.tsx');
  });

  it('keeps a definition in a bundle, and drops all that is unused', async () => {
    async function bundle(source: string) {
      writeFileSync(path.join(project, 'entry.js'), source);
      const options = '--bundle --minify --splitting --format=esm --outdir=out --log-level=error';
      await run(project, tool('esbuild'), 'entry.js', ...options.split(' '));
      return run(project, 'cat', 'out/entry.js');
    }
    expect(await bundle(`import 'liveturn/define/stop-button'`)).to.include('"stop-button"');
    expect(await bundle(`export { ToolRow } from 'liveturn/react'`)).to.include('"tool-row"');
    const unused = `import 'liveturn'; import 'liveturn/elements'; import 'liveturn/sources'`;
    expect(await bundle(unused)).to.have.length.below(200);
  });

  it('gives the elements without React, Redis or SQLite', async () => {
    const bare = await projectWith(tarball, '--omit=optional');
    for (const name of ['react', 'react-dom', '@redis/client', 'libsql']) {
      expect(existsSync(path.join(bare, 'node_modules', name)), name).to.be.false;
    }
    await expectImports(
      bare,
      specifiers.filter((name) => name !== 'liveturn/react'),
    );
    const flags = ['--port', '0', '--data', temporaryFolder(), '--no-open'];
    const { code, stderr } = await runCli(flags, { cli: cliIn(bare) }).ended;
    expect(code).to.equal(1);
    expect(stderr)
      .to.include('libsql')
      .and.not.match(/^\s+at /m);
  });
});

describe('a git URL', () => {
  it('builds on install, runs the daemon, and imports every subpath', async () => {
    const clone = temporaryFolder();
    const files = await run(root, 'git', 'ls-files', '-z', '-co', '--exclude-standard');
    for (const file of files.split('\0').filter((file) => file && existsSync(file))) {
      cpSync(file, path.join(clone, file));
    }
    const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    await run(clone, 'git', 'init', '-q');
    await run(clone, 'git', 'add', '.');
    await run(clone, 'git', ...author, 'commit', '-qm', 'The working tree');
    await expectToWork(await projectWith(`git+file://${clone}`, ...pinned('react', 'react-dom')));
  });
});
