import { expect } from 'chai';
import { hostContract } from '../../../test/support/host-contract.js';
import { storeContract } from '../../../test/support/store-contract.js';
import { refusal } from '../../../test/support/until.js';
import { WorkerClient } from './page/worker-client.js';
import { openBrowserStore } from '#hub/browser-store.js';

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
