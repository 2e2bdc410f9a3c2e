import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { serveOnLoopback, temporaryFolder } from './loopback.js';
import { until } from './until.js';

const isInstalled = spawnSync('redis-server', ['--version']).status === 0;

/** Options for a suite that needs Redis. */
export const needsRedis = {
  skip: !isInstalled && 'The Redis tests were skipped, because redis-server is not installed.',
};

/** A server of this test's own, on a free port. */
export async function startRedis(port?: number, folder = temporaryFolder()) {
  if (!port) {
    const probe = await serveOnLoopback();
    port = probe.port;
    await once(probe.server.close(), 'close');
  }
  const child = spawn('redis-server', [
    '--bind',
    '127.0.0.1',
    '--port',
    String(port),
    '--dir',
    folder,
    '--save',
    '',
    '--appendonly',
    'yes',
  ]);
  const ended = once(child, 'close');
  process.on('exit', () => child.kill('SIGKILL'));
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  await until(() => output.includes('Ready to accept') || child.exitCode !== null);
  // Something else took the port in the meantime.
  if (child.exitCode !== null && /in use/.test(output)) return startRedis();
  if (child.exitCode !== null) throw new Error(output);
  return {
    url: `redis://127.0.0.1:${port}`,
    /** The server keeps its connections and answers nothing, until it is thawed. */
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
    stop: () => (child.kill('SIGCONT'), child.kill(), ended),
    again: () => startRedis(port, folder),
  };
}
