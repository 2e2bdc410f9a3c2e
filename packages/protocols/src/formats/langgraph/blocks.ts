// `streamEvents` version 3 streams a message as events about its content blocks. This turns them
// into the chunks that the other versions send.
import { object, type Fields } from '../../json.js';

/** Undefined for an event that adds nothing. `ids` keeps the message id of each model's run. */
export function chunkOf(event: Fields, ids: Map<unknown, unknown>): Fields | undefined {
  const { index, run_id: runId } = event;
  if (event.event === 'message-start') ids.set(runId, event.id);
  const chunk = { type: 'ai', id: ids.get(runId) };
  if (event.event === 'message-finish') {
    return {
      ...chunk,
      usage_metadata: event.usage,
      response_metadata: event.responseMetadata,
      chunk_position: 'last',
    };
  }
  if (event.event !== 'content-block-start' && event.event !== 'content-block-delta')
    return undefined;
  const block = object(event.delta ?? event.content);
  return /^tool.call/.test(String(block.type))
    ? { ...chunk, tool_call_chunks: [{ ...block, index }] }
    : { ...chunk, content: [block] };
}
