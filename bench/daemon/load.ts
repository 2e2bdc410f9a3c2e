import { setTimeout } from 'node:timers/promises';
import { now, percentile } from './clock.js';
import { connectMany } from './listener.js';
import { startDaemon, startRelay, type Generator, type Subject } from './processes.js';

const sessions = Number(process.env.SESSIONS ?? 200);
const rounds = Number(process.env.ROUNDS ?? 3);
const warmUpMs = 5000;
const measuredMs = 1000 * Number(process.env.MEASURE_SECONDS ?? 10);

interface Figures {
  readonly p50: number;
  readonly p99: number;
  readonly stopP99: number;
  readonly perSecond: number;
  readonly lost: number;
}

async function measure(subject: Subject, generator: Generator, prefix: string): Promise<Figures> {
  const listeners = await connectMany(subject.address, prefix, sessions);
  for (const listener of listeners) {
    listener.ask(1e9);
    await setTimeout(10);
  }
  await setTimeout(warmUpMs);
  const latencies: number[] = [];
  for (const listener of listeners) listener.onDelta = (latency) => latencies.push(latency);
  await setTimeout(measuredMs);
  for (const listener of listeners) listener.onDelta = undefined;
  const lost = listeners.reduce((sum, { outOfOrder }) => sum + outOfOrder, 0);

  // Each session starts again after its stop, so that every stop meets the full load.
  const stops: number[] = [];
  for (const listener of listeners) {
    const sentAt = now();
    listener.stop();
    do await setTimeout(20);
    while (!generator.closedAt.has(listener.name));
    stops.push(Number(generator.closedAt.get(listener.name)) - sentAt);
    listener.ask(1e9);
  }
  await subject.stop();
  const perSecond = (latencies.length * 1000) / measuredMs;
  return {
    p50: percentile(latencies, 0.5),
    p99: percentile(latencies, 0.99),
    stopP99: percentile(stops, 0.99),
    perSecond,
    lost,
  };
}

/** The daemon against a bare relay, taking turns. Each figure is the median of the rounds. */
export async function load(generator: Generator): Promise<void> {
  const results: Record<string, Figures[]> = { 'Bare relay': [], Daemon: [] };
  for (let round = 0; round < rounds; round++) {
    results['Bare relay']?.push(
      await measure(await startRelay(generator), generator, `relay${round}`),
    );
    results.Daemon?.push(await measure(await startDaemon(generator), generator, `daemon${round}`));
  }
  console.log(
    `\n| ${sessions} sessions | Deltas a second | Lost | Latency p50 | Latency p99 | Stop p99 |`,
  );
  console.log('| --- | ---: | ---: | ---: | ---: | ---: |');
  for (const [name, figures] of Object.entries(results)) {
    const median = (field: keyof Figures): number =>
      percentile(
        figures.map((round) => round[field]),
        0.5,
      );
    const times = (['p50', 'p99', 'stopP99'] as const).map(
      (field) => `${median(field).toFixed(1)} ms`,
    );
    const lost = figures.reduce((sum, round) => sum + round.lost, 0);
    console.log(
      `| ${name} | ${Math.round(median('perSecond'))} | ${lost} | ${times.join(' | ')} |`,
    );
  }
}
