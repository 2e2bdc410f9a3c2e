import { expect } from 'chai';
import { createSession } from '#core';
import { textOf } from '#core/testing/manual-runner.js';
import { hostContract } from '../../../test/support/host-contract.js';
import { storeContract } from '../../../test/support/store-contract.js';
import { refusal, until } from '../../../test/support/until.js';
import { WorkerClient } from './page/worker-client.js';
import { servingLock } from './service.js';
import { openBrowserStore } from '#hub';

describe('the in-process host', () => {
  let workers: Worker[];
  let tabs: WorkerClient[];
  before(async () => {
    workers = [0, 1].map(
      () => new Worker(new URL('./worker/main.ts', import.meta.url), { type: 'module' }),
    );
    tabs = workers.map((worker) => new WorkerClient(worker));
    await Promise.all(tabs.map(({ ready }) => ready));
  });
  after(() => workers.forEach((worker) => worker.terminate()));

  hostContract(it, () => [tabs[0].sessions, tabs[1].sessions]);

  it('runs or refuses each command that is given while the serving worker dies', async () => {
    const { id } = await tabs[0].sessions.create();
    const session = createSession({ id, host: tabs[0].sessions.open(id) });
    const now = () => session.state.conversation;
    await session.send('Write at length');
    await until(() => textOf(now().live));

    workers.splice(0).forEach((worker) => worker.terminate());
    // Termination takes a moment, and the lock tells when it is over.
    await navigator.locks.request(servingLock, () => {});
    const given = Promise.all([
      session.stop(),
      session.send('Count the files'),
      refusal(session.dispatch({ type: 'regenerate' })),
      refusal(tabs[0].call('memory', 'assistant', { action: 'add', text: 'Once' })),
      session.send('Count the files again'),
    ]);
    workers.push(new Worker(new URL('./worker/main.ts', import.meta.url), { type: 'module' }));

    expect((await given).map((result) => result?.code ?? result)).to.deep.equal([
      undefined,
      true,
      'unconfirmed',
      'unconfirmed',
      true,
    ]);
    await until(() => now().messages.length === 6 && !now().run);
    expect(now().messages.map((message) => message.outcome ?? textOf(message))).to.deep.equal([
      'Write at length',
      'interrupted',
      'Count the files',
      'done',
      'Count the files again',
      'done',
    ]);
    expect(now()).to.deep.equal(await tabs[1].sessions.read(id));
    session.close();
  });
});

describe('the IndexedDB store', () => {
  storeContract(it, async () => ({ store: await openBrowserStore(crypto.randomUUID()) }));

  it('refuses a database from a newer version', async () => {
    const request = indexedDB.open('newer', 99);
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
    expect((await refusal(openBrowserStore('newer'))).message).to.include('a newer liveturn');
  });
});
