import { setTimeout } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { firstValueFrom } from 'rxjs';
import type { AgentEvent, StampedEvent } from '../../packages/core/src/index.js';
import { connectDaemon } from '../../packages/sources/src/index.js';
import { temporaryFolder } from '../../test/support/loopback.js';
import { now, percentile } from './clock.js';
import { connectMany } from './listener.js';
import { startDaemon, type Generator } from './processes.js';

const paragraph = 'A reply of an ordinary length, with `code` and a few clauses in it. '.repeat(12);

function turn(number: number): AgentEvent[] {
  const runId = `run-${number}`;
  return [
    {
      type: 'message.added',
      message: {
        id: `prompt-${number}`,
        role: 'user',
        parts: [{ type: 'text', id: '0', text: 'Go on.' }],
      },
    },
    { type: 'run.started', runId },
    { type: 'tool.start', runId, callId: 'c', name: 'read' },
    { type: 'tool.end', runId, callId: 'c', output: paragraph },
    { type: 'message.delta', runId, kind: 'text', delta: paragraph },
    { type: 'run.ended', runId, outcome: 'done' },
  ];
}

async function fill(folder: string): Promise<void> {
  // From the build, because the store starts a worker thread.
  const built = new URL('../../dist/hosts/daemon/src/index.js', import.meta.url).href;
  const { openSqliteStore }: typeof import('../../hosts/daemon/src/index.js') = await import(built);
  const store = await openSqliteStore(folder);
  const summaries = Array.from({ length: 10_000 }, (_, index) => ({
    id: `stored-${index}`,
    title: `Session ${index}`,
    createdAt: 1,
    updatedAt: index,
    activity: 'idle' as const,
  }));
  await Promise.all(summaries.map((summary) => store.create(summary)));
  const long = Array.from({ length: 2500 }, (_, number) => turn(number)).flat();
  const events = long.map((event, index): StampedEvent => ({
    ...event,
    epoch: 1,
    seq: index + 1,
    time: 1,
  }));
  const from = { epoch: 1, seq: 1 };
  await store.write(
    summaries.map((summary, index) => ({
      summary,
      from,
      events: index ? [] : events,
      searchText: paragraph,
    })),
  );
  await store.close();
}

/** How late the deltas of 20 other sessions come while the daemon does something large. */
export async function stalls(generator: Generator): Promise<void> {
  const folder = temporaryFolder();
  await fill(folder);
  const daemon = await startDaemon(generator, folder);
  const client = connectDaemon(daemon.address, { WebSocket });
  const listeners = await connectMany(daemon.address, 'other', 20);
  let latencies: number[] = [];
  for (const listener of listeners) {
    listener.onDelta = (latency) => latencies.push(latency);
    listener.ask(1e9);
  }
  const tasks: Record<string, () => Promise<unknown>> = {
    Nothing: () => setTimeout(2000),
    'Opening 5,000 messages': () => firstValueFrom(client.open('stored-0').events),
    'Listing 10,000 sessions': async () => {
      for (let offset = 0; offset < 10_000; offset += 1000)
        await client.list({ limit: 1000, offset });
    },
    'Searching them': () => client.list({ search: 'in none of them' }),
  };
  await client.list({ limit: 1 });
  await setTimeout(3000);
  console.log(
    '\n| Meanwhile | It took | Latency p99 | Worst latency |\n| --- | ---: | ---: | ---: |',
  );
  for (const [name, task] of Object.entries(tasks)) {
    latencies = [];
    const start = now();
    await task();
    const took = now() - start;
    await setTimeout(50);
    console.log(
      `| ${name} | ${[took, percentile(latencies, 0.99), percentile(latencies, 1)].map((ms) => `${ms.toFixed(0)} ms`).join(' | ')} |`,
    );
  }
  client.close();

  const killedAt = now();
  await daemon.stop('SIGKILL');
  const restarted = await startDaemon(generator, folder);
  const reader = connectDaemon(restarted.address, { WebSocket });
  const missing = await Promise.all(
    listeners.map(async ({ name }) => {
      const reply = JSON.stringify((await reader.read(name)).messages.at(-1));
      return killedAt - Number([...reply.matchAll(/@([\d.]+)>/g)].at(-1)?.[1]);
    }),
  );
  console.log(`\nOutput missing after SIGKILL: at most ${percentile(missing, 1).toFixed(0)} ms.`);
  reader.close();
  await restarted.stop();
}
