import fc from 'fast-check';
import type { AgentEvent, Part } from '../index.js';

const id = fc.constantFrom('a', 'b', 'c');
const maybeId = fc.option(id, { nil: undefined });
const kind = fc.constantFrom('text', 'thinking');
const delta = fc.constantFrom('', 'x', 'yz', '{"n":', '1}');
const type = fc.constant;

/** Any output, whether or not it makes sense after what came before. */
export const outputEvent = fc
  .tuple(
    fc.oneof(
      {
        weight: 5,
        arbitrary: fc.record({ type: type('message.delta'), kind, delta, partId: maybeId }),
      },
      { weight: 3, arbitrary: fc.record({ type: type('tool.start'), callId: id, name: id }) },
      {
        weight: 2,
        arbitrary: fc.record({
          type: fc.constantFrom('tool.input', 'tool.output'),
          callId: id,
          delta,
        }),
      },
      fc.record({ type: fc.constantFrom('tool.ready', 'tool.end'), callId: id }),
      fc.record({ type: fc.constantFrom('message.start', 'message.end', 'part.retract') }),
      fc.record({ type: type('part.end'), partId: maybeId }),
      fc.record({ type: type('part.replace'), partId: maybeId, kind, text: delta }),
      fc.record({ type: type('part.retract'), ids: fc.array(id, { maxLength: 2 }) }),
      fc.record({ type: type('notice'), text: id }),
      fc.record({ type: type('plan'), planId: maybeId, text: delta, entries: fc.constant([]) }),
      fc.record({
        type: type('source'),
        url: id,
        markBack: fc.option(fc.nat(3), { nil: undefined }),
      }),
      fc.record({ type: type('custom'), name: id, key: maybeId }),
      fc.record({ type: type('usage'), outputTokens: fc.nat(9) }),
    ),
    fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, id),
  )
  .map(
    ([event, parentCallId]) => JSON.parse(JSON.stringify({ ...event, parentCallId })) as AgentEvent,
  );

/** So many calls, `call-0` and on, one after another, each of which ends with this output. */
export const callEvents = (count: number, parentCallId?: string, output = 'ok') =>
  Array.from({ length: count }, (_, index) => {
    const call = { callId: `call-${index}`, ...(parentCallId && { parentCallId }) };
    return [
      { type: 'tool.start', name: 'exec', ...call },
      { type: 'tool.end', output, ...call },
    ] as AgentEvent[];
  }).flat();

export function isSpinning(part: Part): boolean {
  if (part.type === 'text' || part.type === 'thinking') return !!part.streaming;
  if (part.type !== 'tool') return false;
  return (
    ['input-streaming', 'awaiting-approval', 'running'].includes(part.state) ||
    !!part.parts?.some(isSpinning)
  );
}
