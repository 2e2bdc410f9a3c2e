// Decodes and reduces the same bytes with liveturn and with the AI SDK, and prints the CPU time.
import { cpus } from 'node:os';
import { parseJsonEventStream, readUIMessageStream, uiMessageChunkSchema } from 'ai';
import type { UIMessageChunk } from 'ai';
import { lastValueFrom } from 'rxjs';
import { toConversation } from '../../packages/core/src/index.js';
import { decode } from '../../packages/sources/src/index.js';
import { workloads, type Workload } from './workloads.js';

/** Gives the length of the text or tool input that it ended up with. */
type Reader = (body: ReadableStream<Uint8Array>) => Promise<number>;

const [small, large] = [10_000, 100_000];
const chunkSize = 4096;
const rounds = 7;
/** A reader that takes longer than this, in milliseconds, is not run again or given more. */
const patience = 5000;

const lengthOf = (part: object | undefined): number => {
  const { text, input } = part as { text?: string; input?: { text: string } };
  return (text ?? input?.text ?? '').length;
};

const ours: Reader = async (body) => {
  const { messages } = await lastValueFrom(decode(body).pipe(toConversation()));
  if (messages[0]?.outcome !== 'done') throw new Error('The stream was not read to its end.');
  return lengthOf(messages[0].parts.at(-1));
};

/** The same steps as the SDK's own `DefaultChatTransport`. */
const theirs: Reader = async (body) => {
  const stream = parseJsonEventStream({ stream: body, schema: uiMessageChunkSchema }).pipeThrough(
    new TransformStream<{ success: boolean; value?: UIMessageChunk }, UIMessageChunk>({
      transform: ({ value }, controller) => controller.enqueue(value),
    }),
  );
  let last;
  for await (const message of readUIMessageStream({ stream })) last = message;
  return lengthOf(last?.parts.at(-1));
};

function streamOf(bytes: Uint8Array): ReadableStream<Uint8Array> {
  let start = 0;
  return new ReadableStream({
    pull(controller) {
      if (start >= bytes.length) controller.close();
      else controller.enqueue(bytes.subarray(start, (start += chunkSize)));
    },
  });
}

interface Result {
  readonly time: number;
  readonly length: number;
}

/**
 * The median of the rounds, for each number of deltas. The sizes take turns, so that a slow spell
 * falls on all, and a smaller one repeats within a round, to pay its share of collection.
 */
async function measure<Sizes extends number[]>(
  reader: Reader,
  workload: Workload,
  ...sizes: Sizes
): Promise<{ [Index in keyof Sizes]: Result }> {
  const inputs = sizes.map((deltas) => ({
    bytes: new TextEncoder().encode(workload.body(deltas)),
    repeats: Math.max(...sizes) / deltas,
    times: [] as number[],
    length: 0,
  }));
  const deadline = Date.now() + patience * sizes.length;
  for (let round = 0; round < rounds && Date.now() < deadline; round++) {
    for (const input of inputs) {
      const before = process.cpuUsage();
      for (let count = 0; count < input.repeats; count++) {
        input.length = await reader(streamOf(input.bytes));
      }
      const { user, system } = process.cpuUsage(before);
      input.times.push((user + system) / 1000 / input.repeats);
    }
  }
  return inputs.map(({ times, length }) => ({
    time: times.sort((a, b) => a - b)[(times.length - 1) >> 1] ?? NaN,
    length,
  })) as { [Index in keyof Sizes]: Result };
}

const ms = ({ time }: Result): string => `${Math.round(time).toLocaleString('en')} ms`;
const ratio = (a: Result, b: Result): string => `${(a.time / b.time).toFixed(1)}×`;

async function compare(workload: Workload, ourSmall: Result, ourLarge: Result): Promise<string[]> {
  if (!workload.isAiSdk) return ['', ''];
  const [theirSmall] = await measure(theirs, workload, small);
  if (theirSmall.length !== ourSmall.length) throw new Error('The readers disagree.');
  if (theirSmall.time > patience) {
    return [`${ms(theirSmall)} for 10,000`, `${ratio(theirSmall, ourSmall)} at 10,000`];
  }
  const [theirLarge] = await measure(theirs, workload, large);
  return [ms(theirLarge), ratio(theirLarge, ourLarge)];
}

const row = (cells: readonly string[]): void => console.log(`| ${cells.join(' | ')} |`);
const head = ['Stream', '10,000 deltas', '100,000 deltas', 'Growth', 'AI SDK, 100,000', 'Speed-up'];
row(head);
row(head.map(() => '---'));
for (const workload of workloads) {
  await measure(ours, workload, small);
  const [ourSmall, ourLarge] = await measure(ours, workload, small, large);
  const comparison = process.argv.includes('--alone')
    ? []
    : await compare(workload, ourSmall, ourLarge);
  row([workload.name, ms(ourSmall), ms(ourLarge), ratio(ourLarge, ourSmall), ...comparison]);
}
console.log(`\nNode ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
