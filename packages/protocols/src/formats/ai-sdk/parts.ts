import type { Output } from '../../decode/output.js';
import { compact, isObject, object, string, type Fields } from '../../json.js';
import { attachmentOf } from '../common-events.js';
import { AiSdkTools, nativeOf } from './tools.js';

/** Reads what looks the same as a chunk and as a message part. Returns false for anything else. */
export function readAside(part: Fields, output: Output): boolean {
  const type = String(part.type);
  if (type.startsWith('data-')) {
    const transient = part.transient === true || undefined;
    const name = type.slice('data-'.length);
    output.emit({ type: 'custom', name, key: string(part.id), data: part.data, transient });
  } else if (type === 'source-url' || type === 'source-document' || type === 'source') {
    const { url, title, ...rest } = part;
    output.emit({ type: 'source', url: string(url), title: string(title), native: nativeOf(rest) });
  } else if (type === 'file' || type === 'reasoning-file') {
    const { url, mediaType, filename: name, providerMetadata } = part;
    const native = nativeOf({ type: type === 'file' ? undefined : type, providerMetadata });
    output.file(attachmentOf({ url, mediaType, name }), native);
  } else if (type === 'custom') {
    output.emit({ type: 'custom', name: String(part.kind), native: nativeOf(part) });
  } else {
    return false;
  }
  return true;
}

/** Replays a tool part as the chunks that would have made it. */
function readToolPart(part: Fields, output: Output): void {
  const tools = new AiSdkTools(output);
  const { state, callProviderMetadata, resultProviderMetadata, approval, rawInput } = part;
  const dynamic = part.type === 'dynamic-tool' || undefined;
  const toolName = dynamic ? part.toolName : String(part.type).slice('tool-'.length);
  const read = (type: string, fields?: Fields): boolean =>
    tools.read({ ...part, toolName, dynamic, type, ...fields });
  const call = { providerMetadata: callProviderMetadata };
  const result = { providerMetadata: resultProviderMetadata };

  if (state === 'input-streaming') {
    read('tool-input-start', call);
    read('tool-input-delta', { inputTextDelta: rawInput ?? JSON.stringify(part.input) });
    return;
  }
  if (state === 'output-error' && part.input === undefined && rawInput !== undefined) {
    read('tool-input-error', { ...result, input: rawInput });
    return;
  }
  read('tool-input-available', call);
  if (isObject(approval)) {
    const { id: approvalId, descriptor: approvalDescriptor, ...rest } = approval;
    read('tool-approval-request', { ...rest, approvalId, approvalDescriptor });
    if (rest.approved !== undefined) read('tool-approval-response', { ...rest, approvalId });
  }
  if (String(state).startsWith('output-')) read(`tool-${String(state)}`, result);
}

/** Reads one part of a saved UI message. Returns false if it is of no known type. */
export function readUiPart(part: Fields, output: Output, partId: string): boolean {
  const type = String(part.type);
  if (type === 'text' || type === 'reasoning') {
    const kind = type === 'text' ? 'text' : 'thinking';
    const { id, providerMetadata, citations } = part;
    const native = nativeOf({ id, providerMetadata, citations });
    const delta = string(part.text ?? part.reasoning) ?? '';
    output.emit({ type: 'message.delta', kind, delta, partId, native });
    if (part.state !== 'streaming') output.emit({ type: 'part.end', partId });
  } else if (type === 'step-start') {
    output.startMessage();
  } else if (type === 'tool-invocation') {
    // The shape that AI SDK 4 saved.
    const { toolName, toolCallId, args: input, result } = object(part.toolInvocation);
    const state = result === undefined ? 'input-available' : 'output-available';
    const fields = { type: `tool-${String(toolName)}`, toolCallId, state, input, output: result };
    readToolPart(compact(fields), output);
  } else if (type === 'dynamic-tool' || (type.startsWith('tool-') && part.state)) {
    readToolPart(part, output);
  } else {
    return readAside(part, output);
  }
  return true;
}
