// The envelopes of A2A's events. Detection needs these without the decoder.
import { isObject, object, type Fields } from '../../json.js';

export type A2aEvent = readonly [kind: 'task' | 'message' | 'status' | 'artifact', body: Fields];

/** Takes an event out of its JSON-RPC response, 1.0's wrapper or the SDK's. Undefined for any other. */
export function a2aEventOf(data: Fields): A2aEvent | undefined {
  const result = object(data.result ?? data);
  const { task, statusUpdate, status_update, artifactUpdate, artifact_update, message, payload } =
    result;
  const wrapped = [task, statusUpdate, status_update, artifactUpdate, artifact_update, message];
  const body = [...wrapped, object(payload).value].find(isObject) ?? result;
  const taskId = body.taskId ?? body.task_id;
  if ('parts' in object(body.artifact) && (taskId ?? body.id)) return ['artifact', body];
  if ('state' in object(body.status)) {
    if (taskId) return ['status', body];
    if (body.id && (body.kind ?? body.contextId ?? body.context_id ?? task ?? data.jsonrpc))
      return ['task', body];
  }
  const isOwn = body.kind === 'message' || /^(agent|ROLE_\w+|2)$/.test(String(body.role));
  return isOwn && (body.messageId ?? body.message_id) ? ['message', body] : undefined;
}
