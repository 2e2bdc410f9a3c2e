import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { number, string, type Fields } from '../../json.js';
import { textFileOf } from '../common-events.js';
import { LateError } from '../late-error.js';

interface SubAgent {
  readonly callId: string;
  readonly depth: number;
  readonly output: Output;
}

class ArbiterDecoder implements Decoder {
  readonly #output: Output;
  readonly #lateError: LateError;
  /** Those still at work, by `stream_id`. */
  readonly #subAgents = new Map<unknown, SubAgent>();
  #hasText = false;

  constructor(output: Output) {
    this.#output = output;
    this.#lateError = new LateError(output);
  }

  read(data: Fields, event?: string): boolean {
    const subAgent = this.#subAgents.get(data.stream_id);
    const output = subAgent?.output ?? this.#output;
    switch (event) {
      case 'text':
        this.#lateError.survive();
        this.#hasText ||= !subAgent;
        output.delta('text', data.delta);
        return true;
      case 'tool_call': {
        // A call is announced only once it has finished, and with no input or output.
        const callId = output.newCallId();
        output.wholeCall({ callId, name: string(data.tool) ?? 'tool' }, {});
        output.emit({ type: 'tool.end', callId, state: data.ok === false ? 'failed' : 'done' });
        return true;
      }
      case 'file':
        output.file(textFileOf(data.content, data.path));
        return true;
      case 'token_usage':
        output.usage({
          inputTokens: number(data.input_tokens),
          outputTokens: number(data.output_tokens),
        });
        return true;
      case 'advisor':
      case 'escalation': {
        const text = string(data.message ?? data.reason ?? data.detail ?? data.kind) ?? event;
        output.emit({ type: 'notice', topic: event, text });
        return true;
      }
      case 'intent':
        output.emit({ type: 'custom', name: event, data, transient: true });
        return true;
      default:
        return this.#readLifecycle(event, data, subAgent);
    }
  }

  end(): void {
    this.#lateError.settle();
  }

  #readLifecycle(event: string | undefined, data: Fields, subAgent?: SubAgent): boolean {
    const output = this.#output;
    switch (event) {
      case 'request_received':
        output.emit({
          type: 'message.update',
          native: { arbiter: { requestId: data.request_id } },
        });
        return true;
      case 'stream_start':
        this.#startStream(data);
        return true;
      case 'sub_agent_response':
        if (subAgent)
          output.emit({ type: 'tool.update', callId: subAgent.callId, output: data.content });
        return true;
      case 'stream_end': {
        const state = data.ok === false ? 'failed' : 'done';
        if (subAgent) output.emit({ type: 'tool.end', callId: subAgent.callId, state });
        this.#subAgents.delete(data.stream_id);
        return true;
      }
      case 'error':
        this.#lateError.hold(errorOf(data));
        return true;
      case 'done':
        this.#finish(data);
        return true;
      default:
        return event === 'agent_start';
    }
  }

  #startStream({ stream_id: id, agent, depth: stated }: Fields): void {
    const depth = number(stated);
    if (!depth) return;
    const parent = [...this.#subAgents.values()].findLast((other) => other.depth < depth);
    const callId = `stream_${String(id)}`;
    const row = { callId, name: 'agent', kind: 'agent', title: string(agent) } as const;
    (parent?.output ?? this.#output).wholeCall(row, { agent });
    this.#subAgents.set(id, { callId, depth, output: this.#output.under(callId) });
  }

  #finish({ ok, content, error }: Fields): void {
    if (ok === false) {
      if (!error) this.#lateError.settle();
      this.#output.fail(errorOf(error));
      return;
    }
    this.#lateError.survive();
    if (!this.#hasText) this.#output.delta('text', content);
    this.#output.endMessage('stop');
  }
}

/** Arbiter's `/v1/orchestrate`, which names each event only on its SSE `event:` line. */
export const arbiter = {
  name: 'arbiter',
  createDecoder: (output): Decoder => new ArbiterDecoder(output),
} as const satisfies Format;
