import type { ToolDiff, ToolKind } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Output } from '../../decode/output.js';
import {
  lookUp,
  object,
  objects,
  parseJson,
  string,
  unlessEmpty,
  type Fields,
} from '../../json.js';
import { CitedText } from '../cited-text.js';
import { attachmentOf, compactionNotice } from '../common-events.js';

/** An output item that has been added. */
export interface Item {
  /** Takes an event about the item, named without `response.`. Returns false if it is unknown. */
  read(type: string, data: Fields): boolean;
  /** Takes the item in its final form, and adds whatever did not stream. */
  finish(item: Fields): void;
}

/** Events that only repeat what the deltas said, or say that work goes on. */
export const isProgress = (type: string): boolean =>
  /\.(added|done|in_progress|searching|interpreting|generating|partial_image|completed|failed)$/.test(
    type,
  );

function startMessage(output: Output, partId: string): Item {
  let hasStreamed = false;
  // Offsets count from the start of each piece of the message's content.
  const cited = new CitedText();
  let contentIndex: unknown = 0;
  const cite = ({ url, title, filename, end_index, index }: Fields, after = 0): void => {
    const back = cited.afterCodePoints(end_index ?? index);
    output.source({ url, title: title ?? filename }, back === undefined ? back : back + after);
  };
  return {
    read(type, data) {
      if (type === 'output_text.annotation.added') cite(object(data.annotation));
      if (type !== 'output_text.delta' && type !== 'refusal.delta') return isProgress(type);
      hasStreamed = true;
      if ((data.content_index ?? 0) !== contentIndex) cited.text = '';
      contentIndex = data.content_index ?? 0;
      cited.text += string(data.delta) ?? '';
      output.delta('text', data.delta, partId);
      return true;
    },
    finish({ id, phase, content }) {
      const texts = objects(content).map((part) => string(part.text ?? part.refusal) ?? '');
      if (!hasStreamed) output.delta('text', texts.join(''), partId);
      for (const [index, { annotations }] of objects(content).entries()) {
        cited.text = texts[index] ?? '';
        const after = texts.slice(index + 1).join('').length;
        for (const annotation of objects(annotations)) cite(annotation, after);
      }
      output.emit({ type: 'part.end', partId, native: { 'openai-responses': { id, phase } } });
    },
  };
}

/** Each summary is a part of its own, since nothing separates one's text from the next. */
function startReasoning(output: Output, itemId: string): Item {
  let partId: string | undefined;
  const write = (index: unknown, delta: unknown): void => {
    const next = `${itemId}.${String(index ?? 0)}`;
    if (partId !== undefined && partId !== next) output.emit({ type: 'part.end', partId });
    partId = next;
    output.delta('thinking', delta, partId);
  };
  return {
    read(type, data) {
      if (!/^reasoning(_summary)?(_text)?\.delta$/.test(type)) return isProgress(type);
      write(data.summary_index, data.delta);
      return true;
    },
    finish({ id, summary, content, encrypted_content: encrypted }) {
      if (partId === undefined) {
        [...objects(content), ...objects(summary)].forEach(({ text }, index) => write(index, text));
      }
      if (partId === undefined && !encrypted) return;
      if (partId === undefined) {
        partId = itemId;
        output.emit({ type: 'message.delta', kind: 'thinking', delta: '', partId });
      }
      const native = { 'openai-responses': { id, encrypted_content: encrypted } };
      output.emit({ type: 'part.end', partId, native });
    },
  };
}

const kinds: Record<string, ToolKind> = {
  web_search: 'search',
  file_search: 'search',
  tool_search: 'search',
  code_interpreter: 'execute',
  shell: 'execute',
  local_shell: 'execute',
  apply_patch: 'edit',
};

/** The API's diff has no file headers, and for a new file no hunk header either. */
function diffsOf({ type, path, diff }: Fields): ToolDiff[] | undefined {
  const [name, body] = [string(path), string(diff) ?? ''];
  if (!name) return undefined;
  if (type === 'create_file')
    return [{ path: name, before: null, after: body.replace(/^\+/gm, '') }];
  const target = type === 'delete_file' ? '/dev/null' : `b/${name}`;
  return [{ patch: `--- a/${name}\n+++ ${target}\n${body}` }];
}

function inputOf(item: Fields): unknown {
  const { sources, ...action } = object(item.action);
  const { code, queries, revised_prompt: prompt, server_label: server } = item;
  return (
    item.input ?? item.operation ?? unlessEmpty({ ...action, code, queries, prompt, server }) ?? {}
  );
}

/** Ends a built-in call, unless it is one that the caller has to carry out. */
function endBuiltIn(item: Fields, output: Output, callId: string): void {
  const isImage = item.type === 'image_generation_call';
  const tools = Array.isArray(item.tools) ? objects(item.tools).map(({ name }) => name) : undefined;
  const result =
    item.output ?? item.outputs ?? item.results ?? object(item.action).sources ?? tools;
  if (item.error || item.status === 'failed') {
    const error = errorOf(item.error, 'The tool failed.').message;
    output.emit({ type: 'tool.end', callId, error });
  } else if (item.call_id == null && item.status !== 'incomplete') {
    output.emit({ type: 'tool.end', callId, output: result ?? undefined });
  }
  const mediaType = `image/${string(item.output_format) ?? 'png'}`;
  if (isImage) output.file(attachmentOf({ base64: item.result, mediaType }));
}

function startCall(added: Fields, output: Output): Item {
  const type = String(added.type);
  const callId = string(added.call_id ?? added.id) ?? output.newCallId();
  const name = string(added.name) ?? type.replace(/_call$/, '');
  const isBuiltIn = type !== 'function_call' && type !== 'custom_tool_call';
  output.startCall({
    callId,
    name,
    kind: isBuiltIn ? lookUp(kinds, name) : undefined,
    providerExecuted: isBuiltIn || undefined,
    native: { 'openai-responses': { type, id: added.id, server_label: added.server_label } },
  });
  return {
    read(event, { delta }) {
      if (!event.endsWith('.delta')) return isProgress(event);
      output.callInput(callId, delta);
      return true;
    },
    finish(item) {
      const isJsonText = typeof item.arguments === 'string';
      if (!output.hasCallInput(callId)) output.callInput(callId, item.arguments);
      // The final text is the authority, where it parses.
      const input = isJsonText
        ? parseJson(String(item.arguments))
        : (item.arguments ?? inputOf(item));
      output.emit({ type: 'tool.ready', callId, input });
      const diffs = diffsOf(object(item.operation));
      if (diffs) output.emit({ type: 'tool.update', callId, diffs });
      if (type === 'mcp_approval_request') {
        const ask = { kind: 'approval', id: callId, callId, name, input } as const;
        output.emit({ type: 'ask.opened', ask });
      } else if (isBuiltIn) {
        endBuiltIn(item, output, callId);
      }
    },
  };
}

function finishOutput(output: Output, { call_id: id, output: result, tools }: Fields): void {
  const callId = string(id);
  if (callId) output.emit({ type: 'tool.end', callId, output: result ?? tools });
}

/** Begins an item of any kind. Undefined if the kind is unknown. */
export function startItem(item: Fields, output: Output, partId: string): Item | undefined {
  const type = string(item.type) ?? '';
  if (type === 'message') return startMessage(output, partId);
  if (type === 'reasoning') return startReasoning(output, partId);
  if (/_call$|^mcp_(list_tools|approval_request)$/.test(type)) return startCall(item, output);
  if (type.endsWith('_output')) {
    return { read: () => true, finish: (done) => finishOutput(output, done) };
  }
  if (type !== 'compaction') return undefined;
  return { read: () => true, finish: () => output.emit(compactionNotice()) };
}
