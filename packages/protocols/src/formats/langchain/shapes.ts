// The shapes of LangChain's and LangGraph's streams. Detection needs these without the decoder.
import { isObject, object, string, type Fields } from '../../json.js';

/** The class that `toJSON` in JavaScript and `dumps` in Python name. */
export const classOf = ({ lc, id }: Fields): string | undefined =>
  lc === 1 && Array.isArray(id) ? string(id.at(-1)) : undefined;

/** Whether this can only be a LangChain message. A plain `{ role, content }` could be anyone's. */
export function isMessage(value: unknown): boolean {
  const fields = object(value);
  const { type, content, data, additional_kwargs: extra } = fields;
  if (/Message(Chunk)?$/.test(classOf(fields) ?? '')) return true;
  const isNamed = /^(human|ai|[A-Z]\w+Message(Chunk)?)$/.test(String(type));
  return isNamed ? (content ?? object(data).content) != null : content != null && isObject(extra);
}

/** A graph's state, or a change to it, that holds such messages. */
export const holdsMessages = (state: unknown): boolean =>
  [object(state).messages].flat().some(isMessage);

/** An event of `astream_events`. */
export const isRunEvent = ({ event, data }: Fields): boolean =>
  /^on_((chat_model|llm|chain|tool|retriever|prompt|parser)_[a-z]+|custom_event)$/.test(
    String(event),
  ) && data !== undefined;

/** One item of a graph's stream. */
export interface GraphItem {
  /** Absent when the graph streams a single mode, and the server does not name it. */
  readonly mode?: string;
  /** The subgraph that it came from, as `node:task` for each level. */
  readonly path: readonly string[];
  readonly data: unknown;
}

const modes =
  /^(messages([/-]\w+)?|updates|values|custom|events|debug|tasks|checkpoints|tools|lifecycle|metadata|interrupts|feedback|error|end)$/;

const isMode = (value: unknown): value is string => typeof value === 'string' && modes.test(value);

const isPath = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((segment) => typeof segment === 'string');

/** Takes an item out of its envelope: an SSE name, a tuple, an SDK's part, or a part of version 2 or 3. */
export function itemOf(value: unknown, event?: string): GraphItem {
  const { event: inner, type, ns, data, interrupts, method, params } = object(value);
  const { namespace, data: payload } = object(params);
  if (type === 'event' && isPath(namespace))
    return { mode: String(method), path: namespace, data: payload };
  const [mode, ...path] = event?.split('|') ?? [];
  const isWrapped = data !== undefined && typeof inner === 'string' && isMode(inner.split('|')[0]);
  if (isWrapped && (!isMode(mode) || inner === event)) return itemOf(data, inner);
  if (isMode(type) && isPath(ns)) {
    const isPaused = Array.isArray(interrupts) && interrupts.length > 0;
    const state = isPaused ? { ...object(data), __interrupt__: interrupts } : data;
    return { mode: type, path: ns, data: state };
  }
  if (isMode(mode)) return { mode, path, data: value };
  if (!Array.isArray(value)) return { path: [], data: value };
  const [first, second, third] = value as unknown[];
  if (value.length === 2 && isMode(first)) return { mode: first, path: [], data: second };
  if (value.length === 2 && isPath(first)) return { path: first, data: second };
  const isTriple = isPath(first) && isMode(second);
  return isTriple ? { mode: second, path: first, data: third } : { path: [], data: value };
}

export const isNodeMetadata = (value: unknown): boolean => 'langgraph_node' in object(value);

/** Whether this can only be an item of a graph's stream. */
export function isGraphItem(value: unknown, event?: string): boolean {
  const { mode, path, data } = itemOf(value, event);
  const fields = object(data);
  if (mode === 'metadata') return 'run_id' in fields && 'attempt' in fields;
  if (mode === 'debug') return 'step' in fields && 'payload' in fields;
  if (mode === 'lifecycle') return 'graph_name' in fields;
  if (mode === 'custom' || mode?.startsWith('messages/') || (mode && path.length > 0)) return true;
  if (mode === 'updates' || mode === 'values') return isObject(data);
  if (Array.isArray(data)) return isNodeMetadata(data[1]) || (!!mode && isMessage(data[0]));
  return '__interrupt__' in fields || [fields, ...Object.values(fields)].some(holdsMessages);
}
