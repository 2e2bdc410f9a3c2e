import type { Output } from '../../decode/output.js';
import { isObject, object, objects, string, stringify, type Fields } from '../../json.js';
import { readUiPart } from '../ai-sdk/parts.js';
import { startBlock } from '../anthropic/blocks.js';
import { attachmentOf, toolEnd } from '../common-events.js';
import { GeminiParts } from '../gemini/parts.js';

export type Role = 'user' | 'assistant' | 'system' | 'result';

const isResultBlock = ({ type, functionResponse }: Fields): boolean =>
  /^tool[-_]result$/.test(String(type)) || functionResponse !== undefined;

/** `result` is a message that only answers the calls before it, whichever role it claims. */
export function roleOf(message: Fields): Role {
  const role = String(message.role ?? message.type).toLowerCase();
  if (/^(tool|function$|function_call_output)/.test(role) && !/^tool[-_]?(use|call)/.test(role)) {
    return 'result';
  }
  if (role === 'system' || role === 'developer') return 'system';
  if (role !== 'user' && role !== 'human') return 'assistant';
  const blocks = objects(message.parts ?? message.content);
  return blocks.length > 0 && blocks.every(isResultBlock) ? 'result' : 'user';
}

/** Parts a message that holds both results and the words of the user, as one of Anthropic may. */
export function splitResults(message: Fields): Fields[] {
  const blocks = objects(message.content);
  if (roleOf(message) !== 'user' || !blocks.some(isResultBlock)) return [message];
  return [
    { role: 'user', content: blocks.filter(isResultBlock) },
    { ...message, content: blocks.filter((block) => !isResultBlock(block)) },
  ];
}

/** Reads whole messages in the shape of any provider or framework. */
export class MessageReader {
  readonly #output: Output;
  readonly #gemini: GeminiParts;
  #partCount = 0;

  constructor(output: Output) {
    this.#output = output;
    this.#gemini = new GeminiParts(output);
  }

  read(message: Fields): void {
    const output = this.#output;
    const { role, parts, content } = message;
    const answers = string(message.tool_call_id ?? message.toolCallId);
    if (answers && role) {
      output.emit(toolEnd(answers, content, message.is_error ?? message.isError ?? message.error));
    } else if (Array.isArray(parts) && (parts.length > 0 || !content)) {
      for (const part of objects(parts)) this.#readPart(part);
    } else if (role === undefined && message.type && !Array.isArray(content)) {
      this.#readBlock(message);
    } else {
      this.#readReasoningField(message);
      if (role === 'reasoning') output.delta('thinking', content);
      else this.#readContent(content ?? message.refusal);
      for (const call of objects(message.tool_calls ?? message.toolCalls)) this.#readCall(call);
    }
  }

  #readReasoningField(message: Fields): void {
    const field = ['reasoning_content', 'reasoning', 'thinking'].find((name) =>
      string(message[name]),
    );
    if (!field) return;
    const native = { 'openai-chat': { field } };
    this.#output.emit({
      type: 'message.delta',
      kind: 'thinking',
      delta: String(message[field]),
      native,
    });
  }

  #readContent(content: unknown): void {
    for (const block of Array.isArray(content) ? content : [content]) {
      if (isObject(block)) this.#readBlock(block);
      else if (block != null) this.#output.delta('text', stringify(block));
    }
  }

  #readPart(part: Fields): void {
    if (part.type === undefined) this.#gemini.read(part);
    else if (!readUiPart(part, this.#output, String(this.#partCount++))) this.#readBlock(part);
  }

  #readCall(call: Fields): void {
    const tool = object(call.function ?? call);
    const callId = string(call.call_id ?? call.toolCallId ?? call.id) ?? this.#output.newCallId();
    const name = string(tool.name ?? tool.toolName) ?? 'tool';
    this.#output.wholeCall({ callId, name }, tool.input ?? tool.arguments ?? tool.args);
  }

  #readResult(block: Fields): void {
    const callId = String(block.tool_use_id ?? block.toolCallId ?? block.call_id ?? block.id);
    const result = block.content ?? block.output ?? block.result;
    // The AI SDK's model messages wrap a result as `{ type, value }`.
    const { type, value } = block.type === 'tool-result' ? object(result) : object(undefined);
    const isError = block.is_error ?? block.isError ?? String(type).startsWith('error');
    this.#output.emit(toolEnd(callId, type === undefined ? result : value, isError));
  }

  #readBlock(block: Fields): void {
    const output = this.#output;
    const type = string(block.type) ?? 'text';
    const partId = String(this.#partCount++);
    if (/^(tool[-_]?call|function_call|tool_use)$/i.test(type)) {
      this.#readCall(block);
    } else if (isResultBlock(block) || type === 'function_call_output') {
      this.#readResult(block);
    } else if (/^(input_text|output_text|refusal)$/.test(type)) {
      output.delta('text', block.text ?? block.refusal);
    } else if (type === 'thinking' || type === 'reasoning') {
      const summary = objects(block.summary).map(({ text }) => text);
      const thinking = block.thinking ?? block.text ?? summary.join('\n\n');
      startBlock({ ...block, type: 'thinking', thinking }, output, partId)?.stop?.();
    } else if (!this.#readFile(type, block)) {
      const started = startBlock({ ...block, type }, output, partId);
      if (started) started.stop?.();
      else output.report('unknown-event', `Skipped a block of unknown type "${type}".`);
    }
  }

  /** Returns false for what is not a file, and for Anthropic's files, which its own reader knows. */
  #readFile(type: string, block: Fields): boolean {
    const isFile = /image|file|audio|video|document|binary/.test(type);
    const fields = { ...block, ...object(block.file ?? block.image_url ?? block.source) };
    if (!isFile || fields.media_type) return false;
    const { url, image_url, file_data, image, data, value } = fields;
    const content = string(url ?? image_url ?? file_data ?? image ?? data ?? value);
    const file = attachmentOf({
      [/^(data|https?|blob):|^\/(?!9j)/.test(content ?? '') ? 'url' : 'base64']: content,
      mediaType: fields.mediaType ?? fields.mimeType ?? (type.includes('image') && 'image/*'),
      name: fields.filename,
    });
    this.#output.file(file);
    return file !== undefined;
  }
}
