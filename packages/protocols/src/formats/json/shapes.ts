// The shapes in which backends return whole replies. Detection needs these without the decoder.
import { isObject, object, objects, type Fields } from '../../json.js';

export const isMessage = (value: unknown): boolean => {
  const { role, content, parts, tool_calls: calls } = object(value);
  if (Array.isArray(content)) return true;
  return (role !== undefined || Array.isArray(parts)) && (content ?? parts ?? calls) != null;
};

export const isBlock = ({ type, text, thinking, name, id, tool_use_id }: Fields): boolean =>
  (/^(text|thinking|reasoning)$/.test(String(type)) && typeof text === 'string') ||
  (type === 'thinking' && typeof thinking === 'string') ||
  (type === 'tool_use' && name !== undefined) ||
  (type === 'tool_result' && (tool_use_id ?? id) !== undefined);

export const isAgenta = ({ data, status, version, event, type }: Fields): boolean =>
  ('outputs' in object(data) && !event && !type) ||
  (version !== undefined && 'code' in object(status));

/** The messages in a value, through the wrappers that backends put around them. */
export function messagesIn(value: unknown, depth = 0): Fields[] | undefined {
  if (Array.isArray(value)) return objects(value);
  if (isMessage(value)) return [object(value)];
  if (!isObject(value) || depth > 2) return undefined;
  const { messages, message, outputs, output, data, contents } = value;
  return [messages, contents, message, outputs, output, data]
    .map((inner) => messagesIn(inner, depth + 1))
    .find((found) => found?.some(isMessage));
}
