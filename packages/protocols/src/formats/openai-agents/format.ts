// The events of the OpenAI Agents SDK, in Python's spelling and JavaScript's. A model's raw events
// come first, and the run's items then repeat them; a server may relay either or both.
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { compact, number, object, objects, parseJson, string, type Fields } from '../../json.js';
import { compactionNotice, toolEnd } from '../common-events.js';

const textsIn = (blocks: unknown, separator = ''): string =>
  objects(blocks)
    .flatMap(({ text, refusal, transcript }) => string(text ?? refusal ?? transcript) ?? [])
    .join(separator);

const callIdOf = (item: Fields): string => String(item.callId ?? item.call_id ?? item.id);

class AgentsDecoder implements Decoder {
  readonly #output: Output;
  /** What the raw events of this model call have said, which its items must not say again. */
  readonly #streamed = new Set<string>();
  readonly #ready = new Set<string>();
  /** The calls whose input is streaming, by their place in the response. */
  readonly #streaming = new Map<unknown, string>();
  #thinkingType: unknown;
  #isResponding = false;

  constructor(output: Output) {
    this.#output = output;
  }

  read(event: Fields, name?: string): boolean {
    switch (event.type ?? name) {
      case 'raw_model_stream_event':
      case 'raw_response_event':
        this.#readRaw(object(event.data));
        return true;
      case 'run_item_stream_event':
        this.#readRunItem(object(event.item));
        return true;
      case 'agent_updated_stream_event': {
        const agent = string(object(event.agent ?? event.new_agent).name);
        this.#output.emit({
          type: 'message.update',
          native: { 'openai-agents': compact({ agent }) },
        });
        return true;
      }
      default:
        return false;
    }
  }

  done(): void {
    this.#output.reach('over');
  }

  /** The run has no last event, so it is whole unless a model was still speaking. */
  end(isClean: boolean): void {
    if (isClean && !this.#isResponding) this.#output.reach('over');
  }

  #readRaw(data: Fields): void {
    const output = this.#output;
    const item = object(data.item);
    switch (data.type) {
      case 'response_started':
      case 'response.created':
        this.#isResponding = true;
        this.#thinkingType = undefined;
        this.#streamed.clear();
        return output.startMessage(
          object(data.response ?? data.providerData).model ??
            object(object(data.providerData).response).model,
        );
      case 'output_text_delta':
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        return this.#stream('text', data.delta);
      case 'model':
        return this.#readProviderEvent(object(data.event));
      case 'response.reasoning_summary_part.added':
        return this.#stream('thinking', Number(data.summary_index) > 0 ? '\n\n' : '');
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
      case 'reasoning-delta':
        // A model may send the same thinking both as a summary and as text.
        this.#thinkingType ??= data.type;
        return data.type === this.#thinkingType ? this.#stream('thinking', data.delta) : undefined;
      case 'response.output_item.added':
        if (item.type !== 'function_call') return;
        this.#streaming.set(data.output_index, callIdOf(item));
        return output.startCall({ callId: callIdOf(item), name: string(item.name) ?? 'tool' });
      case 'response.function_call_arguments.delta': {
        const callId = this.#streaming.get(data.output_index);
        return callId ? output.callInput(callId, data.delta) : undefined;
      }
      case 'response_done':
      case 'response.completed':
      case 'response.incomplete':
        return this.#endResponse(object(data.response));
      case 'response.failed':
      case 'error':
        return output.fail(errorOf(object(data.response).error ?? data));
    }
  }

  /** JavaScript passes on the provider's own events too. Only they hold thinking and tool input. */
  #readProviderEvent(event: Fields): void {
    const { reasoning, reasoning_content } = object(objects(event.choices)[0]?.delta);
    this.#stream('thinking', string(reasoning ?? reasoning_content));
    if (/reasoning|function_call|output_item/.test(String(event.type))) this.#readRaw(event);
  }

  #stream(kind: 'text' | 'thinking', delta: unknown): void {
    if (delta) this.#streamed.add(kind);
    this.#output.delta(kind, delta);
  }

  #endResponse(response: Fields): void {
    const usage = object(response.usage);
    const [input, reasoning] = [
      usage.inputTokensDetails ?? usage.input_tokens_details,
      usage.outputTokensDetails ?? usage.output_tokens_details,
    ].map((details) => object([details].flat()[0]));
    const items = objects(response.output);
    for (const item of items) this.#readItem(item);
    if (items.length > 0) this.#streamed.add('text').add('thinking');
    this.#isResponding = false;
    this.#output.usage({
      inputTokens: number(usage.inputTokens ?? usage.input_tokens),
      cachedInputTokens: number(input?.cached_tokens),
      outputTokens: number(usage.outputTokens ?? usage.output_tokens),
      reasoningTokens: number(reasoning?.reasoning_tokens),
    });
    const isCut = (response.status ?? object(response.providerData).status) === 'incomplete';
    const hasCalls = items.some(({ type }) => type === 'function_call');
    // Not `endMessage`: a guardrail or another agent may take its time before the next event.
    const finishReason = isCut ? 'length' : hasCalls ? 'tool-calls' : 'stop';
    this.#output.emit({ type: 'message.end', finishReason });
  }

  #readRunItem(item: Fields): void {
    const raw = object(item.rawItem ?? item.raw_item);
    const callId = callIdOf(raw);
    switch (item.type) {
      case 'message_output_item':
        this.#readItem(raw);
        return this.#output.emit({ type: 'part.end' });
      case 'tool_call_output_item': {
        const { type, text } = object(raw.output);
        const result = type === 'text' ? text : (raw.output ?? item.output);
        // The SDK gives the model this sentence in place of what a tool threw.
        const hasThrown = String(result).startsWith('An error occurred while running the tool');
        return this.#endCall(
          raw,
          toolEnd(callId, result, hasThrown || raw.status === 'incomplete'),
        );
      }
      case 'handoff_output_item': {
        const agent = string(object(item.targetAgent ?? item.target_agent).name);
        this.#endCall(raw, { type: 'tool.end', callId, output: agent });
        return this.#output.emit({
          type: 'tool.update',
          callId,
          title: agent && `Handed over to ${agent}`,
        });
      }
      case 'tool_approval_item':
      case 'mcp_approval_request_item': {
        this.#readCall(raw);
        const call = { callId, name: string(raw.name), input: parseJson(String(raw.arguments)) };
        return this.#output.emit({
          type: 'ask.opened',
          ask: compact({ kind: 'approval', id: callId, ...call }),
        });
      }
      case 'compaction_item':
        return this.#output.emit(compactionNotice());
      default:
        this.#readItem(raw);
    }
  }

  #readItem(item: Fields): void {
    const type = String(item.type);
    if (type.endsWith('_call')) return this.#readCall(item);
    if (type === 'reasoning' && !this.#streamed.has('thinking')) {
      const texts = [item.summary, item.content, item.rawContent].map((blocks) =>
        textsIn(blocks, '\n\n'),
      );
      this.#output.delta('thinking', texts.find(Boolean));
    }
    if (type !== 'message' || item.role === 'user') return;
    if (!this.#streamed.has('text')) this.#output.delta('text', textsIn(item.content));
    for (const { annotations, providerData } of objects(item.content)) {
      for (const note of objects(annotations ?? object(providerData).annotations))
        this.#output.source(note);
    }
  }

  #readCall(item: Fields): void {
    const callId = callIdOf(item);
    if (this.#ready.has(callId)) return;
    this.#ready.add(callId);
    const output = this.#output;
    const name = string(item.name) ?? String(item.type).replace(/_call$/, '');
    // A tool that OpenAI hosts has no call id, and no output item follows it.
    const isHosted = !(item.callId ?? item.call_id) && !/approval/.test(`${item.type} ${name}`);
    const input = item.arguments ?? item.action ?? object(item.providerData).action;
    if (output.hasCallInput(callId)) output.emit({ type: 'tool.ready', callId });
    else output.wholeCall({ callId, name, providerExecuted: isHosted || undefined }, input);
    if (isHosted) output.emit(toolEnd(callId, item.output ?? item.error, item.status === 'failed'));
  }

  #endCall(raw: Fields, end: ReturnType<typeof toolEnd>): void {
    // A run that resumes after an approval opens with the result of a call that it never made.
    this.#readCall({ ...raw, type: 'tool_call' });
    this.#streamed.clear();
    this.#output.emit(end);
  }
}

/** The events of `Runner.run_streamed` and of `run(agent, input, { stream: true })`. */
export const openaiAgents = {
  name: 'openai-agents',
  createDecoder: (output): Decoder => new AgentsDecoder(output),
} as const satisfies Format;
