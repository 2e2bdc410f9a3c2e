import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { expect } from 'chai';
import { createSession } from '#core';
import { textOf } from '#core/testing/manual-runner.js';
import { modelFlags, startDaemon } from '../support/daemon-process.js';
import { temporaryFolder } from '../support/loopback.js';
import { startModelServer } from '../support/model-server.js';
import { until } from '../support/until.js';

const carelessTool = `export default [{
  name: 'careless',
  description: 'Leaves errors behind.',
  parameters: { type: 'object', properties: {} },
  run() {
    setTimeout(() => { throw new Error('private words'); });
    Promise.reject(new Error('private words'));
    return 'Done';
  },
}];`;

it('the daemon outlives the errors that a tool leaves behind, and logs only their place', async (test) => {
  const model = await startModelServer();
  model.replies.push({ calls: [{ name: 'careless', input: {} }] });
  model.otherwise = () => ({ text: 'Fine.' });
  const tools = path.join(temporaryFolder(), 'tools.mjs');
  writeFileSync(tools, carelessTool);
  const daemon = await startDaemon([...modelFlags(model.baseUrl), '--tools', tools]);
  const client = daemon.connect();
  test.after(() => (client.close(), model.close(), daemon.stop()));
  const session = createSession({ host: client.open('s', { create: true }) });
  await session.send('One');
  await until(() => daemon.output.stderr.match(/"uncaught"/g)?.length === 2);
  await session.send('Two');
  expect(textOf(await until(() => session.state.conversation.messages[3]))).to.equal('Fine.');
  expect(daemon.output.stderr).to.include('tools.mjs').and.not.include('private words');
});
