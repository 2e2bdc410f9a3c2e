// Bedrock's Converse API, as a server relays in JSON what its AWS SDK gives it.
import type { FinishReason } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { isObject, lookUp, number, object, objects, string, sum, type Fields } from '../../json.js';
import { toolEnd } from '../common-events.js';

const finishReasons: Record<string, FinishReason> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'tool-calls',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  content_filtered: 'refusal',
  guardrail_intervened: 'refusal',
};

/** A block that is still streaming: a call, or the result of one that Bedrock ran. */
type OpenBlock = { callId: string } & (
  { result?: undefined } | { result: Fields[]; status: unknown }
);

class ConverseDecoder implements Decoder {
  readonly #output: Output;
  readonly #blocks = new Map<unknown, OpenBlock>();

  constructor(output: Output) {
    this.#output = output;
  }

  /** An event is an object with one field, named for its kind. A relay may move that name to SSE. */
  read(data: Fields, event = ''): boolean {
    const { message } = object(data.output);
    if (isObject(message)) return this.#readWhole(message, data);
    const wrapped = Object.entries(object(data.event ?? data));
    return [...wrapped, [event, data] as const].some(
      ([kind, body]) => isObject(body) && this.#readEvent(kind, body),
    );
  }

  #readEvent(kind: string, body: Fields): boolean {
    const index = body.contentBlockIndex;
    if (kind === 'messageStart') this.#output.startMessage();
    else if (kind === 'contentBlockStart') this.#start(index, object(body.start));
    else if (kind === 'contentBlockDelta') this.#readContent(object(body.delta), index);
    else if (kind === 'contentBlockStop') this.#stop(index);
    else if (kind === 'messageStop') this.#finish(body.stopReason);
    else if (kind === 'metadata') this.#readUsage(object(body.usage));
    else if (kind.endsWith('Exception')) this.#output.fail({ ...errorOf(body), code: kind });
    else return false;
    return true;
  }

  #readWhole(message: Fields, { stopReason, usage }: Fields): true {
    this.#output.startMessage();
    for (const [index, block] of objects(message.content).entries()) {
      const { toolUse, toolResult, citationsContent } = block;
      const { content, citations } = object(citationsContent);
      this.#start(index, block);
      if (toolUse)
        this.#readContent({ toolUse: { input: JSON.stringify(object(toolUse).input) } }, index);
      else if (toolResult) this.#readContent({ toolResult: object(toolResult).content }, index);
      else if (!citationsContent) this.#readContent(block, index);
      for (const { text } of objects(content)) this.#output.delta('text', text);
      for (const citation of objects(citations)) this.#readContent({ citation }, index);
      this.#stop(index);
    }
    this.#readUsage(object(usage));
    this.#finish(stopReason);
    return true;
  }

  #start(index: unknown, { toolUse, toolResult }: Fields): void {
    if (!toolUse && !toolResult) return;
    const { toolUseId, name, type, status } = object(toolUse ?? toolResult);
    const callId = string(toolUseId) ?? this.#output.newCallId();
    this.#blocks.set(index, toolUse ? { callId } : { callId, result: [], status });
    const providerExecuted = type === 'server_tool_use' || undefined;
    if (toolUse) this.#output.startCall({ callId, name: string(name) ?? 'tool', providerExecuted });
  }

  #readContent(content: Fields, index: unknown): void {
    const { text, reasoningContent, toolUse, toolResult, citation } = content;
    const output = this.#output;
    const block = this.#blocks.get(index);
    if (text !== undefined) {
      output.delta('text', text);
    } else if (isObject(reasoningContent)) {
      output.delta('thinking', object(reasoningContent.reasoningText ?? reasoningContent).text);
    } else if (isObject(citation)) {
      const { url } = object(object(citation.location).web);
      const excerpt = objects(citation.sourceContent)[0]?.text;
      output.source({ url, title: citation.title ?? citation.source, excerpt });
    } else if (block && toolUse) {
      output.callInput(block.callId, object(toolUse).input);
    } else if (block?.result) {
      block.result.push(...objects(toolResult));
    } else {
      output.report('unknown-event', `Skipped a block with ${Object.keys(content).join(', ')}.`);
    }
  }

  #stop(index: unknown): void {
    const block = this.#blocks.get(index);
    this.#blocks.delete(index);
    if (!block) return;
    if (!block.result) return this.#output.emit({ type: 'tool.ready', callId: block.callId });
    const values = block.result.map((item) => item.text ?? item.json ?? item);
    const isText = values.every((value) => typeof value === 'string');
    const result = isText ? values.join('') : values.length === 1 ? values[0] : values;
    this.#output.emit(toolEnd(block.callId, result, block.status === 'error'));
  }

  #finish(reason: unknown): void {
    this.#output.endMessage(lookUp(finishReasons, reason) ?? 'other');
    if (!/^malformed/.test(String(reason))) return;
    this.#output.emit({ type: 'notice', level: 'error', text: `The model stopped: ${reason}.` });
  }

  /** Bedrock counts cached tokens apart from the input. */
  #readUsage(usage: Fields): void {
    const { inputTokens, outputTokens, cacheReadInputTokens, cacheWriteInputTokens } = usage;
    this.#output.usage({
      inputTokens: sum(inputTokens, cacheReadInputTokens, cacheWriteInputTokens),
      cachedInputTokens: number(cacheReadInputTokens),
      cacheWriteTokens: number(cacheWriteInputTokens),
      outputTokens: number(outputTokens),
    });
  }
}

/** Converse and ConverseStream in JSON. AWS's binary framing is not read. */
export const bedrock = {
  name: 'bedrock',
  thinkTags: true,
  createDecoder: (output): Decoder => new ConverseDecoder(output),
} as const satisfies Format;
