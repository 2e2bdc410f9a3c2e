import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { compact, number, object, objects, string, type Fields } from '../../json.js';
import { finishReasonOf, readBlocks, usageOf } from '../anthropic/blocks.js';
import { AnthropicDecoder } from '../anthropic/format.js';
import { compactionNotice, planEntriesOf, warning } from '../common-events.js';

interface Agent {
  readonly output: Output;
  readonly stream: AnthropicDecoder;
  messageId?: unknown;
}

class ClaudeCodeDecoder implements Decoder {
  readonly #output: Output;
  /** By the call that runs each; the main agent has none. */
  readonly #agents = new Map<string | undefined, Agent>();
  /** Messages that came as deltas, and come again as whole blocks. */
  readonly #streamed = new Set<unknown>();
  readonly #asks = new Set<unknown>();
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
      case 'user': {
        const results = objects(message.content).filter(({ type }) => type === 'tool_result');
        readBlocks(results, this.#agentOf(line).output);
        return true;
      }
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

  #readSystem({ subtype, model }: Fields): void {
    if (subtype === 'init') this.#output.emit({ type: 'message.update', model: string(model) });
    if (subtype === 'compact_boundary') this.#output.emit(compactionNotice());
    if (subtype === 'api_retry') this.#output.emit(warning('Retrying the request.', 'retry'));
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
    const amount = number(result.total_cost_usd);
    if (!this.#hasReplied && !hasFailed) output.delta('text', result.result);
    const cost = amount === undefined ? undefined : { amount, currency: 'USD' };
    output.usage({ ...usageOf(object(result.usage)), cost });
    output.endMessage(finishReasonOf(result.stop_reason));
    output.reach('over');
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
