// The run as an AI SDK stream, read by `decode` and `toConversation`.
import { lastValueFrom } from 'rxjs';
import { countSteps, toConversation } from '../../packages/core/src/index.js';
import { decode } from '../../packages/sources/src/index.js';
import {
  callsOf,
  callsPerStep,
  fileName,
  fileText,
  remark,
  sse,
  type Workload,
} from './workload.js';

/** One chunk for each step. */
function chunksOf({ calls, bytes }: Workload): Uint8Array[] {
  const output = fileText(bytes);
  const steps = Array.from({ length: calls / callsPerStep }, (_, step) => [
    { type: 'start-step' },
    { type: 'text-start', id: 't' },
    { type: 'text-delta', id: 't', delta: remark(step) },
    { type: 'text-end', id: 't' },
    ...callsOf(step).flatMap((call) => {
      const named = { toolCallId: `call-${call}`, toolName: 'read' };
      return [
        { type: 'tool-input-start', ...named },
        { type: 'tool-input-available', ...named, input: { path: fileName(call) } },
      ];
    }),
    ...callsOf(step).map((call) => ({
      type: 'tool-output-available',
      toolCallId: `call-${call}`,
      output,
    })),
    { type: 'finish-step' },
  ]);
  const encoder = new TextEncoder();
  return [[{ type: 'start' }], ...steps, [{ type: 'finish' }]].map((events) =>
    encoder.encode(events.map(sse).join('')),
  );
}

/** CPU time in milliseconds: the median of five rounds, in each of which a short run repeats. */
export async function measureDecode(workload: Workload): Promise<number> {
  const chunks = chunksOf(workload);
  const repeats = Math.ceil(3000 / workload.calls);
  const times: number[] = [];
  for (let round = 0; round < 5; round++) {
    const before = process.cpuUsage();
    for (let count = 0; count < repeats; count++) {
      const body = (async function* (): AsyncGenerator<Uint8Array> {
        yield* chunks;
      })();
      const { messages } = await lastValueFrom(decode(body).pipe(toConversation()));
      if (countSteps(messages[0]?.parts ?? []).calls !== workload.calls) {
        throw new Error('Some calls were lost in decoding.');
      }
    }
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000 / repeats);
  }
  return times.sort((a, b) => a - b)[2] ?? NaN;
}
