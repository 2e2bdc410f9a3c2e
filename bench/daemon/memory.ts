import { setTimeout } from 'node:timers/promises';
import { Listener } from './listener.js';
import { startDaemon, type Generator } from './processes.js';

const minutes = Number(process.env.MINUTES ?? 10);
const sessionsAtOnce = Number(process.env.SESSIONS ?? 200);
const runsPerSession = 3;
const deltasPerRun = 300;

/** Visitors come, have a few runs in a new session, and leave. */
export async function memory(generator: Generator): Promise<void> {
  const daemon = await startDaemon(generator);
  let isOver = false;
  let runs = 0;
  let lost = 0;
  async function visit(place: number): Promise<void> {
    await setTimeout(place * 45);
    for (let count = 0; !isOver; count++) {
      const listener = await Listener.connect(daemon.address, `visit-${place}-${count}`);
      for (let run = 0; run < runsPerSession; run++, runs++) {
        listener.ask(deltasPerRun);
        await new Promise<void>((resolve) => (listener.onRunEnd = resolve));
        lost += deltasPerRun - listener.received;
      }
      listener.close();
    }
  }
  const visitors = Array.from({ length: sessionsAtOnce }, (_, place) => visit(place));
  console.log(
    '\n| Minute | Runs finished | Deltas lost | Heap | Resident |\n| ---: | ---: | ---: | ---: | ---: |',
  );
  for (let minute = 1; minute <= minutes; minute++) {
    await setTimeout(60_000);
    daemon.child.kill('SIGUSR2');
    const { heapUsed, rss } = JSON.parse(await daemon.nextLine());
    console.log(
      `| ${minute} | ${runs} | ${lost} | ${[heapUsed, rss].map((bytes) => `${(bytes / 2 ** 20).toFixed(0)} MB`).join(' | ')} |`,
    );
  }
  isOver = true;
  await Promise.all(visitors);
  await daemon.stop();
}
