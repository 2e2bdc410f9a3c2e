import type { Usage } from '#core';
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { compact, number, object, objects, string, sum, type Fields } from '../../json.js';
import { finishReasonOf, readBlocks, usageOf } from '../anthropic/blocks.js';
import { AnthropicDecoder } from '../anthropic/format.js';
import { compactionNotice, planEntriesOf, toolEnd, warning } from '../common-events.js';

interface Agent {
  readonly output: Output;
  readonly stream: AnthropicDecoder;
  messageId?: unknown;
}

const costOf = (dollars: unknown): Usage['cost'] =>
  typeof dollars === 'number' ? { amount: dollars, currency: 'USD' } : undefined;

/** A result's own `usage` leaves out sub-agents, and its total cost repeats that of earlier results. */
function usagesOf({ usage, total_cost_usd, model_usage_since_last_result }: Fields): Usage[] {
  if (!model_usage_since_last_result)
    return [{ ...usageOf(object(usage)), cost: costOf(total_cost_usd) }];
  return objects(Object.values(model_usage_since_last_result)).map((model) => ({
    inputTokens: sum(model.inputTokens, model.cacheReadInputTokens, model.cacheCreationInputTokens),
    cachedInputTokens: number(model.cacheReadInputTokens),
    cacheWriteTokens: number(model.cacheCreationInputTokens) || undefined,
    outputTokens: number(model.outputTokens),
    reasoningTokens: number(model.thinkingTokens),
    cost: costOf(model.costUSD),
  }));
}

class ClaudeCodeDecoder implements Decoder {
  readonly #output: Output;
  /** By the call that runs each; the main agent has none. */
  readonly #agents = new Map<string | undefined, Agent>();
  /** Messages that came as deltas, and come again as whole blocks. */
  readonly #streamed = new Set<unknown>();
  readonly #asks = new Set<unknown>();
  readonly #denied = new Set<unknown>();
  /** The calls whose sub-agents go on in the background, each with the output that it is in. */
  readonly #inBackground = new Map<unknown, Output>();
  #hasReplied = false;

  constructor(output: Output) {
    this.#output = output;
  }

  read(line: Fields): boolean {
    const message = object(line.message);
    switch (line.type) {
      case 'stream_event':
        return this.#readStreamEvent(object(line.event), this.#agentOf(line));
      case 'assistant':
        // With `error`, the text is the error's, which the result repeats.
        if (!line.error) this.#readReply(message, this.#agentOf(line));
        return true;
      case 'user':
        for (const block of objects(message.content)) {
          if (block.type === 'tool_result') this.#readResult(block, line);
        }
        return true;
      case 'result':
        this.#finish(line);
        return true;
      case 'system':
        this.#readSystem(line);
        return true;
      case 'control_request':
        this.#ask(line.request_id, object(line.request));
        return true;
      case 'control_response':
        this.#answer(object(line.response));
        return true;
      default:
        // There are some thirty more kinds, of progress and status, that a display can do without.
        return line.type !== 'error' && (line.session_id ?? line.uuid) !== undefined;
    }
  }

  #agentOf(line: Fields): Agent {
    const callId = string(line.parent_tool_use_id);
    let agent = this.#agents.get(callId);
    if (!agent) {
      const output = callId ? this.#output.under(callId) : this.#output;
      this.#agents.set(callId, (agent = { output, stream: new AnthropicDecoder(output) }));
    }
    return agent;
  }

  #readStreamEvent(event: Fields, { stream }: Agent): boolean {
    // The result line gives the turn's usage, which must not be counted twice.
    const { usage, ...message } = object(event.message);
    if (message.id) this.#streamed.add(message.id);
    const isKnown = stream.read({ ...event, message, usage: undefined });
    this.#hasReplied = true;
    this.#output.reach('open');
    return isKnown;
  }

  /** Each block of a message comes on a line of its own. */
  #readReply(message: Fields, agent: Agent): void {
    const { output } = agent;
    this.#hasReplied = true;
    if (!this.#streamed.has(message.id)) {
      if (message.id !== agent.messageId) output.startMessage(message.model);
      agent.messageId = message.id;
      readBlocks(message.content, output);
    }
    for (const { name, input } of objects(message.content)) {
      if (name !== 'TodoWrite') continue;
      output.emit({ type: 'plan', entries: planEntriesOf(object(input).todos) });
    }
  }

  #readResult(block: Fields, line: Fields): void {
    const { output } = this.#agentOf(line);
    const callId = String(block.tool_use_id);
    const { status, agentId, content } = object(line.tool_use_result);
    if (status === 'async_launched') this.#inBackground.set(callId, output);
    else if (this.#denied.delete(callId))
      output.emit({ ...toolEnd(callId, block.content, true), state: 'denied' });
    // In the block, a sub-agent's report is wrapped in instructions for the model.
    else readBlocks([agentId && content ? { ...block, content } : block], output);
  }

  #readSystem(line: Fields): void {
    const output = this.#output;
    const callId = String(line.tool_use_id);
    switch (line.subtype) {
      case 'init':
        return output.emit({ type: 'message.update', model: string(line.model) });
      case 'compact_boundary':
        return output.emit(compactionNotice());
      case 'api_retry':
        return output.emit(warning('Retrying the request.', 'retry'));
      case 'model_fallback':
        return output.emit(warning(string(line.content) ?? 'Another model took over.'));
      case 'permission_denied':
        return void this.#denied.add(callId);
      case 'task_notification':
        this.#inBackground
          .get(callId)
          ?.emit(toolEnd(callId, line.summary, line.status !== 'completed'));
        this.#inBackground.delete(callId);
    }
  }

  #ask(id: unknown, { subtype, tool_name, input, tool_use_id }: Fields): void {
    if (subtype !== 'can_use_tool') return;
    const call = { callId: string(tool_use_id), name: string(tool_name), input };
    this.#asks.add(id);
    this.#output.emit({
      type: 'ask.opened',
      ask: compact({ kind: 'approval', id: String(id), ...call }),
    });
  }

  #answer({ request_id: id, response }: Fields): void {
    if (!this.#asks.delete(id)) return;
    const answer = { approved: object(response).behavior === 'allow' };
    this.#output.emit({ type: 'ask.answered', askId: String(id), answer });
  }

  #finish(result: Fields): void {
    const output = this.#output;
    const subtype = string(result.subtype) ?? 'success';
    const hasFailed = result.is_error === true || subtype !== 'success';
    if (!this.#hasReplied && !hasFailed) output.delta('text', result.result);
    for (const usage of usagesOf(result)) output.usage(usage);
    output.endMessage(finishReasonOf(result.stop_reason));
    output.reach(this.#inBackground.size > 0 ? 'whole' : 'over');
    if (!hasFailed) return;
    const fallback = `Claude Code stopped: ${subtype.replace(/^error_/, '').replaceAll('_', ' ')}.`;
    const { message } = errorOf({ errors: result.errors, detail: result.result }, fallback);
    output.fail({ code: subtype === 'success' ? 'provider' : subtype, message });
  }
}

/** The output of `claude -p` with `--output-format stream-json` or `json`. */
export const claudeCode = {
  name: 'claude-code',
  createDecoder: (output): Decoder => new ClaudeCodeDecoder(output),
} as const satisfies Format;
