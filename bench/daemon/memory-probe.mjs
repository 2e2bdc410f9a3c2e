// Loaded into the daemon, to report its memory after a collection when asked by a signal.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('SIGUSR2', () => {
    globalThis.gc?.();
    console.log(JSON.stringify(process.memoryUsage()));
  });
}
