import type { FinishReason, RunError } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import {
  lookUp,
  number,
  object,
  objects,
  parseJson,
  string,
  sum,
  type Fields,
} from '../../json.js';
import { compactionNotice, toolEnd, unwrapText, warning } from '../common-events.js';

const finishReasons: Record<string, FinishReason> = {
  stop: 'stop',
  complete: 'stop',
  length: 'length',
  tool_calls: 'tool-calls',
  tool_use: 'tool-calls',
  toolUse: 'tool-calls',
};

/** Events that change nothing on screen. Most are of the `pi` program, which wraps the library. */
const quietTypes =
  /^(turn_\w+|queue_update|entry_appended|compaction_start|auto_retry_end|summarization_retry_\w+|\w+_changed)$/;

/** pi gives a provider's refusal as its status, and then its body. */
function failureOf(text: unknown): RunError {
  const body = /^\d{3}:? (\{.*)$/s.exec(string(text) ?? '')?.[1];
  return errorOf((body && parseJson(body)) ?? text);
}

/** The content by position. Unlike `objects`, it keeps the places of tinyagent's nulls. */
const blocksOf = (message: unknown): Fields[] => {
  const { content } = object(message);
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.map(object) : [];
};

/** pi spells its fields in camel case and tinyagent in snake case, so each is read both ways. */
class PiDecoder implements Decoder {
  readonly #output: Output;
  /** The blocks of the current message that have streamed, with a call's id. */
  readonly #streamed = new Map<number, string | undefined>();
  readonly #openCalls = new Set<string>();
  /** The last model call's failure. It is the run's only if no other call follows. */
  #failure: RunError | undefined;
  /** The `pi` program may start the agent again, and says when it will not. */
  #willSettle = false;

  constructor(output: Output) {
    this.#output = output;
  }

  read(event: Fields): boolean {
    const message = object(event.message);
    const isReply = message.role === 'assistant';
    switch (event.type) {
      case 'message_update':
        this.#update(object(event.assistantMessageEvent ?? event.assistant_message_event), message);
        return true;
      case 'message_start':
        if (isReply) this.#startMessage(message);
        return true;
      case 'message_end':
        if (isReply) this.#endMessage(message);
        return true;
      case 'tool_execution_start':
      case 'tool_execution_update':
      case 'tool_execution_end':
        this.#execute(event);
        return true;
      case 'agent_end':
        // After an exception, this is the only place where the reason appears.
        this.#readFailure(
          objects(event.messages).findLast(({ role }) => role === 'assistant') ?? {},
        );
        if (event.willRetry) this.#output.reach('open');
        else if (this.#willSettle) this.#output.reach('whole');
        else this.#finish();
        return true;
      case 'session':
        return (this.#willSettle = true);
      case 'agent_settled':
        this.#finish();
        if (event.aborted) this.#output.interrupt();
        return true;
      case 'auto_retry_start':
        this.#output.emit(warning('Retrying the request.', 'retry'));
        return true;
      case 'compaction_end':
        if (event.result) this.#output.emit(compactionNotice(object(event.result).summary));
        return true;
      default:
        return event.type === 'agent_start' || quietTypes.test(String(event.type));
    }
  }

  end(): void {
    if (this.#failure) this.#output.fail(this.#failure);
  }

  #finish(): void {
    this.end();
    this.#output.reach('over');
  }

  #startMessage({ model }: Fields): void {
    // What the failed call had written is written again.
    if (this.#failure) this.#output.emit({ type: 'part.retract' });
    this.#failure = undefined;
    this.#output.startMessage(model);
  }

  #update(inner: Fields, message: Fields): void {
    const output = this.#output;
    const index = number(inner.contentIndex ?? inner.content_index) ?? 0;
    const [, kind, phase] = /^(text|thinking|tool_?call)_(\w+)$/.exec(String(inner.type)) ?? [];
    if (kind === 'text' || kind === 'thinking') {
      if (phase === 'delta') this.#streamed.set(index, undefined);
      if (phase === 'delta') output.delta(kind, inner.delta, String(index));
      if (phase === 'end' && this.#streamed.has(index)) {
        output.emit({ type: 'part.end', partId: String(index) });
      }
    } else if (kind) {
      const whole = inner.toolCall ?? inner.tool_call;
      const block = object(whole ?? blocksOf(inner.partial ?? message)[index] ?? inner);
      const callId = this.#callAt(index, block);
      if (callId && phase === 'delta') output.callInput(callId, inner.delta);
      if (callId && phase === 'end')
        output.emit({ type: 'tool.ready', callId, input: block.arguments });
    }
  }

  /** Starts the call in a block once its id is known. */
  #callAt(index: number, block: Fields): string | undefined {
    const known = this.#streamed.get(index);
    const callId = known ?? string(block.id);
    if (callId && !known) {
      this.#streamed.set(index, callId);
      this.#openCalls.add(callId);
      this.#output.startCall({ callId, name: string(block.name ?? block.toolName) ?? 'tool' });
    }
    return callId;
  }

  #endMessage(message: Fields): void {
    const output = this.#output;
    const reason = message.stopReason ?? message.stop_reason;
    for (const [index, block] of blocksOf(message).entries()) {
      if (block.type === 'text' || block.type === 'thinking') {
        if (!this.#streamed.has(index)) output.delta(block.type, block[block.type], String(index));
        output.emit({ type: 'part.end', partId: String(index) });
      } else if (/^tool_?call$/i.test(String(block.type)) && reason !== 'aborted') {
        const callId = this.#callAt(index, block);
        if (callId) output.emit({ type: 'tool.ready', callId, input: block.arguments });
      }
    }
    this.#streamed.clear();
    const usage = object(message.usage);
    const cached = usage.cacheRead ?? usage.cache_read;
    const amount = number(object(usage.cost).total);
    output.usage({
      inputTokens: sum(usage.input, cached, usage.cacheWrite ?? usage.cache_write),
      cachedInputTokens: number(cached),
      cacheWriteTokens: number(usage.cacheWrite ?? usage.cache_write) || undefined,
      outputTokens: number(usage.output),
      cost: amount ? { amount, currency: 'USD' } : undefined,
    });
    output.emit({ type: 'message.end', finishReason: lookUp(finishReasons, reason) });
    this.#readFailure(message);
  }

  #readFailure(message: Fields): void {
    const reason = message.stopReason ?? message.stop_reason;
    if (reason === 'aborted') this.#output.interrupt();
    if (reason === 'error')
      this.#failure = failureOf(message.errorMessage ?? message.error_message);
  }

  #execute(event: Fields): void {
    const output = this.#output;
    const callId = String(event.toolCallId ?? event.tool_call_id);
    if (!this.#openCalls.has(callId)) {
      const name = string(event.toolName ?? event.tool_name) ?? 'tool';
      this.#openCalls.add(callId);
      output.wholeCall({ callId, name }, event.args);
    }
    const result = event.result ?? event.partialResult ?? event.partial_result;
    const content = object(result).content ?? result;
    if (event.type === 'tool_execution_end') {
      this.#openCalls.delete(callId);
      output.emit(toolEnd(callId, content, event.isError ?? event.is_error));
    } else if (content != null) {
      output.emit({ type: 'tool.update', callId, output: unwrapText(content) });
    }
  }
}

/** The events of `pi --mode json`, of pi-agent-core and of tinyagent. */
export const pi = {
  name: 'pi',
  createDecoder: (output): Decoder => new PiDecoder(output),
} as const satisfies Format;
