import { parentPort, workerData } from 'node:worker_threads';
import { describeError } from '#core';
import { openDatabase, type OpenDatabase } from './open-database.js';
import { Queries } from './queries.js';

export interface WorkerCall {
  readonly method: keyof Queries | 'open' | 'close';
  readonly args: unknown[];
}

/** Replies come in the order of their calls. */
export type WorkerReply = { readonly result: unknown } | { readonly error: string };

let opened: OpenDatabase;
let queries: Queries;

function perform({ method, args }: WorkerCall): unknown {
  if (method === 'close') return opened.close();
  if (method !== 'open') return Reflect.apply(queries[method], queries, args);
  opened = openDatabase(workerData as string);
  queries = new Queries(opened.database);
  return undefined;
}

parentPort?.on('message', (call: WorkerCall) => {
  let reply: WorkerReply;
  try {
    reply = { result: perform(call) };
  } catch (error) {
    reply = { error: describeError(error).message };
  }
  parentPort?.postMessage(reply);
});
