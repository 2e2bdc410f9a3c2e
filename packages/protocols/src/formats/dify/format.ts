// The replies of Dify's chat, agent, chatflow and workflow apps.
import { errorOf } from '../../decode/errors.js';
import type { Decoder, Format } from '../../decode/format.js';
import type { Output } from '../../decode/output.js';
import { isObject, number, object, objects, parseJson, string, type Fields } from '../../json.js';
import { attachmentOf, toolEnd } from '../common-events.js';

/** Progress and speech, which add nothing to the reply. */
const silentEvents =
  /^(ping|tts_message|workflow_started|node_retry|agent_log|(iteration|loop|parallel_branch)_)/;

/** One tool's share of a step's input or observation, which is JSON text keyed by the tools' names. */
function shareOf(text: unknown, name: string): unknown {
  const value = parseJson(string(text) ?? '') ?? string(text);
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : value;
}

class DifyDecoder implements Decoder {
  readonly #output: Output;
  /** Whether each call has ended. A step is sent again whole each time that it grows. */
  readonly #calls = new Map<string, boolean>();
  #hasStarted = false;
  #hasText = false;
  #hasTextInStep = false;
  #outputs: Fields = {};

  constructor(output: Output) {
    this.#output = output;
  }

  read(data: Fields): boolean {
    const { event, conversation_id: conversationId, task_id: taskId } = data;
    const body = object(data.data);
    if (!this.#hasStarted) {
      const native = { dify: { conversationId: string(conversationId), taskId: string(taskId) } };
      this.#output.emit({ type: 'message.start' });
      this.#output.emit({ type: 'message.update', native });
    }
    this.#hasStarted = true;
    switch (event ?? (data.workflow_run_id && 'workflow_finished')) {
      case 'message':
      case 'agent_message':
      case 'text_chunk':
        this.#write(data.answer ?? body.text);
        // A blocking reply is one such event.
        if (data.mode) this.#endMessage(object(data.metadata));
        break;
      case 'message_replace':
      case 'text_replace':
        this.#output.emit({ type: 'part.retract' });
        this.#write(data.answer ?? body.text);
        break;
      case 'agent_thought':
        this.#readStep(data);
        break;
      case 'node_started':
      case 'node_finished':
        if (body.node_type === 'tool') this.#readToolNode(body, event === 'node_finished');
        break;
      case 'message_file':
        if (data.belongs_to === 'user') break;
        this.#output.file(
          attachmentOf({ url: data.url, mediaType: data.type === 'image' && 'image/*' }),
        );
        break;
      case 'message_end':
        this.#endMessage(object(data.metadata));
        break;
      case 'workflow_finished':
        this.#endWorkflow(body);
        break;
      default:
        return silentEvents.test(String(event));
    }
    return true;
  }

  /** A workflow that streams no text answers with its outputs. */
  end(): void {
    if (this.#hasText) return;
    const values = Object.values(this.#outputs);
    if (values.length === 1 && typeof values[0] === 'string') this.#write(values[0]);
    else if (values.length > 0)
      this.#output.emit({ type: 'custom', name: 'outputs', data: this.#outputs });
  }

  #write(text: unknown): void {
    if (text) this.#hasText = this.#hasTextInStep = true;
    this.#output.delta('text', text);
  }

  #readStep({ id, thought, tool, tool_input: input, observation }: Fields): void {
    const names = string(tool)?.split(';') ?? [];
    for (const [index, name] of names.entries()) {
      const callId = `${id}-${index}`;
      if (!this.#calls.has(callId)) {
        // A thought repeats the text of its step, if the step has any.
        if (index === 0 && !this.#hasTextInStep) this.#output.delta('thinking', thought);
        this.#hasTextInStep = false;
        this.#startCall(callId, name, shareOf(input, name));
      }
      if (observation) this.#endCall(callId, shareOf(observation, name), false);
    }
  }

  #readToolNode({ id, title, inputs, outputs, status, error }: Fields, isFinished: boolean): void {
    const callId = String(id);
    if (!this.#calls.has(callId)) this.#startCall(callId, string(title) ?? 'tool', inputs);
    // A node's input is often known only when it has finished.
    else if (isObject(inputs)) this.#output.emit({ type: 'tool.update', callId, input: inputs });
    const hasFailed = status === 'failed' || status === 'exception';
    if (isFinished) this.#endCall(callId, hasFailed ? error : outputs, hasFailed);
  }

  #startCall(callId: string, name: string, input: unknown): void {
    this.#calls.set(callId, false);
    this.#output.wholeCall({ callId, name }, typeof input === 'string' ? { input } : input);
  }

  #endCall(callId: string, result: unknown, isError: boolean): void {
    if (!this.#calls.get(callId)) this.#output.emit(toolEnd(callId, result, isError));
    this.#calls.set(callId, true);
  }

  #endMessage({ usage, retriever_resources: resources }: Fields): void {
    for (const { document_name: title, content } of objects(resources)) {
      this.#output.source({ title, excerpt: content });
    }
    const {
      prompt_tokens: input,
      completion_tokens: generated,
      total_price,
      currency,
    } = object(usage);
    const amount = Number(total_price);
    this.#output.usage({
      inputTokens: number(input),
      outputTokens: number(generated),
      cost: amount > 0 ? { amount, currency: string(currency) ?? 'USD' } : undefined,
    });
    this.#output.endMessage('stop');
  }

  /** In a chatflow, `message_end` may come before this event or after it. */
  #endWorkflow({ status, error, outputs }: Fields): void {
    this.#outputs = object(outputs);
    if (status === 'failed') this.#output.fail(errorOf(error, 'The workflow failed.'));
    else if (status === 'stopped') this.#output.interrupt();
    else this.#output.reach('whole');
  }
}

/** Dify's service API, streamed or blocking. */
export const dify = {
  name: 'dify',
  thinkTags: true,
  createDecoder: (output): Decoder => new DifyDecoder(output),
} as const satisfies Format;
