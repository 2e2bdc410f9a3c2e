import type { Attachment, FinishReason, Usage } from '#core';
import type { Output } from '../../decode/output.js';
import {
  lookUp,
  number,
  object,
  objects,
  string,
  sum,
  unlessEmpty,
  type Fields,
} from '../../json.js';
import {
  attachmentOf,
  compactionNotice,
  textFileOf,
  toolEnd,
  unwrapText,
} from '../common-events.js';

/** A content block that has started. */
export interface Block {
  /** Returns false for a kind of delta that this block does not take. */
  add?(delta: Fields): boolean;
  stop?(): void;
}

const finishReasons: Record<string, FinishReason> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'tool-calls',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'refusal',
};

export const finishReasonOf = (reason: unknown): FinishReason | undefined =>
  string(reason) === undefined ? undefined : (lookUp(finishReasons, reason) ?? 'other');

export const usageOf = (usage: Fields): Usage => ({
  inputTokens: sum(
    usage.input_tokens,
    usage.cache_read_input_tokens,
    usage.cache_creation_input_tokens,
  ),
  cachedInputTokens: number(usage.cache_read_input_tokens),
  cacheWriteTokens: number(usage.cache_creation_input_tokens) || undefined,
  outputTokens: number(usage.output_tokens),
  reasoningTokens: number(object(usage.output_tokens_details).thinking_tokens),
});

/** Text has no `partId`, so that the blocks which citations cut a paragraph into join up again. */
function startText(block: Fields, output: Output): Block {
  // The claim is the whole block, and its citations come before its text.
  const citations = objects(block.citations);
  const cite = ({ url, source, title, document_title, cited_text }: Fields): void =>
    output.source({ url: url ?? source, title: title ?? document_title, excerpt: cited_text }, 0);
  output.delta('text', block.text);
  return {
    add(delta) {
      if (delta.type === 'text_delta') output.delta('text', delta.text);
      else if (delta.type === 'citations_delta') citations.push(object(delta.citation));
      else return false;
      return true;
    },
    stop: () => citations.splice(0).forEach(cite),
  };
}

function startThinking(block: Fields, output: Output, partId: string): Block {
  let signature = string(block.signature) ?? '';
  output.emit({ type: 'message.delta', kind: 'thinking', delta: '', partId });
  output.delta('thinking', block.thinking, partId);
  return {
    add(delta) {
      if (delta.type === 'thinking_delta') output.delta('thinking', delta.thinking, partId);
      else if (delta.type === 'signature_delta') signature += string(delta.signature) ?? '';
      else return false;
      return true;
    },
    stop() {
      const anthropic = unlessEmpty({ signature: string(signature), redacted: string(block.data) });
      output.emit({ type: 'part.end', partId, native: anthropic && { anthropic } });
    },
  };
}

function startCall(block: Fields, output: Output): Block {
  const { id, name, input, ...rest } = block;
  const callId = string(id) ?? output.newCallId();
  const providerExecuted = block.type !== 'tool_use' || undefined;
  const native = providerExecuted && { anthropic: { call: rest } };
  output.startCall({ callId, name: string(name) ?? 'tool', providerExecuted, native });
  return {
    add(delta) {
      output.callInput(callId, delta.partial_json);
      return delta.type === 'input_json_delta';
    },
    // The block's own input is a placeholder, unless no fragment follows it.
    stop: () =>
      output.emit({
        type: 'tool.ready',
        callId,
        input: output.hasCallInput(callId) ? undefined : (input ?? {}),
      }),
  };
}

function readResult(block: Fields, output: Output): Block {
  const { content, tool_use_id: id, ...result } = block;
  const callId = string(id);
  const errorCode = string(object(content).error_code);
  if (!callId) {
    output.malformed('a tool result names no call');
    return {};
  }
  const end = toolEnd(callId, errorCode ?? content, errorCode ?? block.is_error);
  // The API wants the content back as it sent it, so it is kept apart where the output differs.
  const isKeptAsOutput = end.error === undefined && unwrapText(content) === content;
  const native = { anthropic: { result: isKeptAsOutput ? result : { ...result, content } } };
  output.emit({ ...end, native: block.type === 'tool_result' ? undefined : native });
  return {};
}

function startCompaction(block: Fields, output: Output): Block {
  let summary = string(block.content) ?? '';
  return {
    add(delta) {
      summary += string(delta.content) ?? '';
      return delta.type === 'compaction_delta';
    },
    stop: () => output.emit(compactionNotice(summary)),
  };
}

function fileOf({ type, source, title: name }: Fields): Attachment | undefined {
  const { type: encoding, url, data, media_type: stated } = object(source);
  if (encoding === 'text') return textFileOf(data, name);
  const mediaType = stated ?? (type === 'image' ? 'image/*' : 'application/pdf');
  return attachmentOf({ url, base64: data, mediaType, name });
}

/** Begins a block of any kind. Undefined if the kind is unknown. */
export function startBlock(block: Fields, output: Output, partId: string): Block | undefined {
  const type = string(block.type) ?? '';
  if (type.endsWith('tool_use')) return startCall(block, output);
  if (type.endsWith('tool_result')) return readResult(block, output);
  switch (type) {
    case 'text':
      return startText(block, output);
    case 'thinking':
    case 'redacted_thinking':
      return startThinking(block, output, partId);
    case 'compaction':
      return startCompaction(block, output);
    case 'image':
    case 'document':
      output.file(fileOf(block));
      return {};
    case 'fallback':
      output.emit({ type: 'message.update', model: string(object(block.to).model ?? block.to) });
      return {};
    case 'container_upload':
    case 'mcp_tool_listing':
      return {};
    default:
      return undefined;
  }
}

/** Reads blocks that arrived whole. */
export function readBlocks(content: unknown, output: Output): void {
  if (typeof content === 'string') return output.delta('text', content);
  for (const [index, fields] of objects(content).entries()) {
    const block = startBlock(fields, output, String(index));
    if (block) block.stop?.();
    else
      output.report('unknown-event', `Skipped a block of unknown type "${String(fields.type)}".`);
  }
}
