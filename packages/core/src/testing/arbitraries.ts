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
      fc.record({ type: type('notice'), text: id }),
      fc.record({ type: type('custom'), name: id, key: maybeId }),
      fc.record({ type: type('usage'), outputTokens: fc.nat(9) }),
    ),
    fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, id),
  )
  .map(
    ([event, parentCallId]) => JSON.parse(JSON.stringify({ ...event, parentCallId })) as AgentEvent,
  );

export function isSpinning(part: Part): boolean {
  if (part.type === 'text' || part.type === 'thinking') return !!part.streaming;
  if (part.type !== 'tool') return false;
  return (
    ['input-streaming', 'awaiting-approval', 'running'].includes(part.state) ||
    !!part.parts?.some(isSpinning)
  );
}
