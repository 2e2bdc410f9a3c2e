import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import { createSession } from '#core';
import { textOf } from '#core/testing/manual-runner.js';
import { modelFlags, runCli, startDaemon } from '../support/daemon-process.js';
import { temporaryFolder } from '../support/loopback.js';
import { startModelServer } from '../support/model-server.js';
import { refusal, until } from '../support/until.js';

function agentsFile(content: string | Buffer) {
  const file = path.join(temporaryFolder(), 'agents.json');
  writeFileSync(file, content);
  return file;
}

describe('the command line', { concurrency: 2 }, () => {
  it('explains itself, and names a wrong flag or file', async () => {
    expect((await runCli(['--help']).ended).stdout)
      .to.include('--provider')
      .and.include('inspect');
    expect(await runCli(['--prot', '1']).ended)
      .to.include({ code: 2, stdout: '' })
      .and.have.property('stderr')
      .that.includes('--prot');
    expect(
      (await refusal(startDaemon(['--agents', agentsFile('[{"name":"a","tols":[]}]')]))).message,
    ).to.include('agents[0].tols');
  });

  it('prints one address, logs in JSON, keeps its token private, and refuses a second daemon', async (test) => {
    const daemon = await startDaemon();
    test.after(() => daemon.stop());
    expect((await refusal(startDaemon([], { data: daemon.data }))).message).to.include(
      'Another liveturn daemon',
    );
    const { stdout, stderr } = await daemon.stop('SIGINT');
    expect(stdout).to.match(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}\n$/);
    expect(
      stderr
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).event),
    ).to.deep.equal(['listening', 'stopping']);
    if (process.platform !== 'win32')
      expect(statSync(path.join(daemon.data, 'token')).mode & 0o777).to.equal(0o600);
  });

  it("loses nothing on SIGTERM, and comes back with each session's agent, workspace, memory and loop", async (test) => {
    const model = await startModelServer(
      { text: 'Last words', hang: true },
      { text: 'Looped' },
      { calls: [{ name: 'list', input: {} }] },
    );
    const savedOnWindows = Buffer.from(
      '\uFEFF[{"name":"first"},\r\n{"name":"second","prompt":"Be second."}]',
      'utf16le',
    );
    const flags = [...modelFlags(model.baseUrl, 'OpenAI'), '--agents', agentsFile(savedOnWindows)];
    let daemon = await startDaemon(flags);
    const client = daemon.connect();
    test.after(() => (client.close(), model.close(), daemon.stop()));
    writeFileSync(path.join(daemon.workspace, 'old-folder.txt'), '');
    await client.request('POST', 'agents/second/memory', { action: 'add', text: 'A note' });
    const session = createSession({
      host: client.open((await client.create({ agent: 'second' })).id),
    });
    await session.send('One');
    await until(() => textOf(session.state.conversation.live) === 'Last words');
    await client.open('loop', { create: true }).dispatch({
      type: 'loop.start',
      number: 1,
      prompt: 'Again',
      intervalMs: 3_600_000,
      budget: 5,
    });
    await until(() => model.requests.length === 2);
    await daemon.stop();

    daemon = await daemon.again([...flags, '--workspace', temporaryFolder()]);
    expect((await client.list({ loops: true }))[0].loop).to.include({
      state: 'suspended',
      iterations: 1,
    });
    await session.send('Two');
    await until(() => model.requests.length === 4);
    expect(JSON.stringify(model.requests[3].body.messages)).to.match(
      /Be second.*A note.*Last words.*old-folder\.txt/,
    );
  });
});
