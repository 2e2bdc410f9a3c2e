import { after, before, describe, it } from 'node:test';
import { startDaemon } from '../support/daemon-process.js';
import { hostContract } from '../support/host-contract.js';
import { needsRedis, startRedis } from '../support/redis-server.js';

describe('the daemon', { concurrency: true }, () => {
  let daemon, clients;
  before(async () => {
    daemon = await startDaemon();
    clients = [daemon.connect(), daemon.connect()];
  });
  after(() => (clients.forEach((client) => client.close()), daemon.stop()));

  hostContract(it, () => clients);
});

describe('two daemons on Redis, with a tab on each', { ...needsRedis, concurrency: true }, () => {
  let redis, daemons, clients;
  before(async () => {
    redis = await startRedis();
    daemons = await Promise.all([0, 1].map(() => startDaemon(['--redis', redis.url])));
    clients = daemons.map((daemon) => daemon.connect());
  });
  after(async () => {
    clients.forEach((client) => client.close());
    await Promise.all(daemons.map((daemon) => daemon.stop()));
    await redis.stop();
  });

  hostContract(it, () => clients);
});
