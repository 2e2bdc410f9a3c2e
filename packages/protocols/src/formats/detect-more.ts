// How the protocols of agents and their frameworks are told from one of their events. A page loads
// these tests only for a reply that those of `detect.ts` do not settle.
import { object, type Fields } from '../json.js';
import { a2aEventOf } from './a2a/shapes.js';
import { detectCommon, hasType, isSettled, type FormatName, type MoreName } from './detect.js';
import { isGraphItem, isMessage, isRunEvent } from './langchain/shapes.js';

/** Whether this event can only be the protocol's own. `data` is empty if `value` is not an object. */
type Test = (data: Fields, event: string | undefined, value: unknown) => boolean;

/** In the order in which they are tried. */
const tests: Record<MoreName, Test> = {
  langgraph: (_, event, value) => isGraphItem(value, event),
  langchain: (data) => isRunEvent(data) || isMessage(data),
  'openai-agents': (data, event) =>
    /^(raw_response|(raw_model|run_item|agent_updated)_stream)_event$/.test(
      String(data.type ?? event),
    ),
  a2a: (data) => a2aEventOf(data) !== undefined,
  arbiter: (data, event) =>
    event === 'request_received' ||
    ((event === 'stream_start' || event === 'text') && data.stream_id !== undefined),
  acp: (data) =>
    data.jsonrpc === '2.0' || typeof object(data.update ?? data).sessionUpdate === 'string',
  pi: (data) =>
    hasType(data, /^(agent_start|turn_start|message_update|tool_execution_\w+)$/) ||
    (data.type === 'session' && data.version !== undefined && data.cwd !== undefined),
  'claude-code': ({ type, subtype, event, message, session_id }) =>
    (type === 'stream_event' && event !== undefined) ||
    (type === 'assistant' && object(message).role === 'assistant') ||
    (type === 'system' && (subtype === 'init' || session_id !== undefined)) ||
    (type === 'result' && subtype !== undefined),
  codex: (data) =>
    hasType(data, /^(thread\.started|turn\.(started|failed)|item\.(started|updated|completed))$/),
  adk: (data) =>
    typeof data.author === 'string' &&
    (data.invocationId ?? data.invocation_id ?? object(data.content).parts) !== undefined,
  bedrock: (data, event = '') =>
    (data.stopReason !== undefined && 'message' in object(data.output)) ||
    [event, ...Object.keys(object(data.event ?? data))].some((name) =>
      /^(messageStart|contentBlock(Start|Delta)|(throttling|validation|modelStreamError|internalServer|serviceUnavailable)Exception)$/.test(
        name,
      ),
    ),
  cohere: (data) =>
    (hasType(data, /^(message|content|tool-plan|tool-call)-(start|delta)$/) &&
      'message' in object(data.delta)) ||
    (/^[A-Z_]+$/.test(String(data.finish_reason ?? data.finishReason)) &&
      object(data.message).role === 'assistant'),
  dify: (data) =>
    (data.task_id !== undefined && data.workflow_run_id !== undefined) ||
    ((data.task_id ?? data.conversation_id) !== undefined &&
      data.message_id !== undefined &&
      /^(message|agent_(message|thought)|message_(file|replace|end))$/.test(String(data.event))),
  // Its other events are named as a hand-written server's might be, so its odd framing tells it.
  flowise: (data, event) =>
    data.event === 'agentFlowEvent' || (event === 'message:' && typeof data.event === 'string'),
};

const names = Object.keys(tests) as MoreName[];

/** The protocol, of all that there are, that this event belongs to, if it shows that. */
export function detect(value: unknown, event?: string): FormatName | undefined {
  const common = detectCommon(value);
  if (isSettled(common)) return common;
  const data = object(value);
  return names.find((name) => tests[name](data, event, value)) ?? common;
}
