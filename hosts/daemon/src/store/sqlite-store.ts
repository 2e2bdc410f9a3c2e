import { Worker } from 'node:worker_threads';
import { CommandError } from '#core';
import type { Store } from '#agent';
import type { WorkerCall, WorkerReply } from './sqlite-worker.js';

function explainCrash({ message }: Error): string {
  return /libsql/.test(message)
    ? `The daemon needs the libsql package and its binary for this system. Run "npm install libsql". (${message.split('\n')[0]})`
    : `The storage thread stopped: ${message}`;
}

/** Keeps sessions in `liveturn.db` in a folder, which no other daemon can use meanwhile. */
export async function openSqliteStore(folder: string): Promise<Store> {
  // Flags such as --input-type are for the main script, and would keep a worker from starting.
  const execArgv = process.execArgv.filter((flag) => !flag.startsWith('--input-type'));
  const options = {
    workerData: folder,
    ...(execArgv.length < process.execArgv.length && { execArgv: [] }),
  };
  const worker = new Worker(new URL('./sqlite-worker.js', import.meta.url), options);
  const waiting: ((reply: WorkerReply) => void)[] = [];
  let stopped: WorkerReply | undefined;
  const stop = (error: string): void => {
    stopped ??= { error };
    for (const settle of waiting.splice(0)) settle(stopped);
  };
  worker.on('message', (reply: WorkerReply) => waiting.shift()?.(reply));
  worker.on('error', (error: Error) => stop(explainCrash(error)));
  worker.on('exit', () => stop('The store is closed.'));

  async function call<Result>(method: WorkerCall['method'], ...args: unknown[]): Promise<Result> {
    worker.postMessage({ method, args } satisfies WorkerCall);
    const reply = stopped ?? (await new Promise<WorkerReply>((settle) => waiting.push(settle)));
    if ('error' in reply) throw new CommandError('storage', reply.error);
    return reply.result as Result;
  }

  await call('open').catch(async (error: unknown) => {
    await worker.terminate();
    throw error;
  });
  return {
    create: (summary) => call('create', summary),
    get: (id) => call('get', id),
    list: (query) => call('list', query),
    async readLog(id, position) {
      const { json, next } = await call<{ json: string; next?: string }>('readLog', id, position);
      return { events: JSON.parse(json), next };
    },
    write: async (writes) => call('write', JSON.stringify(writes)),
    remove: (id) => call('remove', id),
    writeFiles: (files) => call('writeFiles', files),
    readFile: (id, hash) => call('readFile', id, hash),
    readNote: (key) => call('readNote', key),
    writeNote: (key, text) => call('writeNote', key, text),
    close: () => call<undefined>('close').finally(() => worker.terminate()),
  };
}
