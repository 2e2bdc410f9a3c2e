import {
  addUsage,
  type AgentEvent,
  type Diagnostic,
  type EventOf,
  type FinishReason,
  type TextKind,
  type Usage,
} from '#core';
import { parseJson, unlessEmpty, type Fields } from '../../json.js';

interface OpenText {
  readonly id: string;
  readonly type: 'text' | 'reasoning';
  readonly partId: string | undefined;
}

interface OpenCall {
  readonly fields: Fields;
  inputText: string;
  input?: unknown;
  isReady?: boolean;
  liveOutput?: string;
}

type ToolEvent = Extract<AgentEvent, { callId: string }>;

/** Writes events as the AI SDK's chunks, in the order and with the starts that its client demands. */
export class AiSdkEncoder {
  readonly #write: (chunk: Fields) => void;
  readonly #report: (diagnostic: Diagnostic) => void;
  readonly #calls = new Map<string, OpenCall>();
  #texts: OpenText[] = [];
  #count = 0;
  #isInStep = false;
  #hasStarted = false;
  #hasParts = false;
  #finishReason: FinishReason | undefined;
  #model: string | undefined;
  #usage: Usage | undefined;

  constructor(write: (chunk: Fields) => void, report: (diagnostic: Diagnostic) => void) {
    this.#write = (chunk) => {
      if (chunk.type !== 'start') this.start();
      this.#hasStarted = true;
      this.#hasParts ||= chunk.type !== 'start';
      write(chunk);
    };
    this.#report = report;
  }

  /** Opens the stream, unless an event has. Until then, the opening can still take the reply's id. */
  start(): void {
    if (!this.#hasStarted) this.#write({ type: 'start' });
  }

  push(event: AgentEvent): void {
    if (event.type === 'usage') this.#usage = addUsage(this.#usage, event);
    else if ('parentCallId' in event) this.#skip(event);
    else if ('callId' in event) this.#pushTool(event);
    else if (!this.#pushMessage(event) && !this.#pushAside(event)) this.#skip(event);
  }

  #pushMessage(event: AgentEvent): boolean {
    switch (event.type) {
      case 'run.started':
        break;
      case 'message.start':
        this.#endStep();
        this.#isInStep = true;
        this.#model = event.model ?? this.#model;
        this.#write({ type: 'start-step' });
        break;
      case 'message.update':
        // A later id would make the client show the reply twice.
        if (event.messageId && !this.#hasParts) {
          this.#write({ type: 'start', messageId: event.messageId });
        }
        this.#model = event.model ?? this.#model;
        break;
      case 'message.delta':
        this.#writeDelta(event.kind, event.delta, event.partId);
        break;
      case 'part.end':
        this.#endTexts(({ partId }) => partId === event.partId);
        break;
      case 'message.end':
        this.#finishReason = event.finishReason;
        this.#endTexts(({ partId }) => partId === undefined);
        break;
      case 'run.ended':
        this.#finish(event);
        break;
      default:
        return false;
    }
    return true;
  }

  #pushAside(event: AgentEvent): boolean {
    if (event.type === 'source') {
      const { url, title } = event;
      const source = url
        ? { type: 'source-url', url, title }
        : { type: 'source-document', mediaType: 'text/plain', title: title ?? '' };
      this.#write({ ...source, sourceId: String(this.#count++) });
    } else if (event.type === 'file') {
      this.#write({ type: 'file', url: event.url, mediaType: event.mediaType });
    } else if (event.type === 'custom') {
      const { name, key: id, data = null, transient } = event;
      this.#write({ type: `data-${name}`, id, data, transient });
    } else if (event.type === 'plan') {
      const { planId: id = 'plan', entries, text } = event;
      this.#write({ type: 'data-plan', id, data: { entries, text } });
    } else if (event.type === 'notice') {
      const { text, level, topic, detail } = event;
      this.#write({ type: 'data-notice', data: { text, level, topic, detail } });
    } else if (event.type === 'ask.opened' && this.#calls.has(event.ask.callId ?? '')) {
      const { kind, id: approvalId, callId: toolCallId = '' } = event.ask;
      this.#ready(toolCallId);
      if (kind === 'approval')
        this.#write({ type: 'tool-approval-request', approvalId, toolCallId });
    } else {
      return false;
    }
    return true;
  }

  #pushTool(event: ToolEvent): void {
    const { callId: toolCallId } = event;
    const call = this.#calls.get(toolCallId);
    if (event.type === 'tool.start') {
      if (call) return;
      const { name: toolName, title, providerExecuted } = event;
      const fields = { toolCallId, toolName, title, providerExecuted };
      this.#calls.set(toolCallId, { fields, inputText: '' });
      this.#endTexts(({ partId }) => partId === undefined);
      this.#write({ type: 'tool-input-start', ...fields });
    } else if (event.type === 'tool.end') {
      // With no start here, it may be the result of a call from the response before.
      this.#ready(toolCallId);
      this.#calls.delete(toolCallId);
      this.#write({ toolCallId, ...resultChunk(event, call?.liveOutput) });
    } else if (!call) {
      this.#skip(event);
    } else if (event.type === 'tool.input') {
      call.inputText += event.delta;
      if (!call.isReady)
        this.#write({ type: 'tool-input-delta', toolCallId, inputTextDelta: event.delta });
    } else if (event.type === 'tool.output') {
      // The protocol can only resend a whole output, which would be quadratic.
      call.liveOutput = (call.liveOutput ?? '') + event.delta;
    } else {
      call.input = event.input ?? call.input;
      const output = event.type === 'tool.update' ? event.output : undefined;
      if (event.type === 'tool.ready' || output !== undefined) this.#ready(toolCallId);
      if (output === undefined) return;
      this.#write({ type: 'tool-output-available', toolCallId, output, preliminary: true });
    }
  }

  #ready(callId: string): void {
    const call = this.#calls.get(callId);
    if (!call || call.isReady) return;
    call.isReady = true;
    const input = call.input ?? parseJson(call.inputText.trim() || '{}');
    const invalid = { input: call.inputText, errorText: 'The input is not valid JSON.' };
    this.#write(
      input === undefined
        ? { type: 'tool-input-error', ...call.fields, ...invalid }
        : { type: 'tool-input-available', ...call.fields, input },
    );
  }

  #writeDelta(kind: TextKind, delta: string, partId: string | undefined): void {
    if (!delta) return;
    const type = kind === 'text' ? 'text' : 'reasoning';
    let text = this.#texts.find((open) => open.type === type && open.partId === partId);
    if (!text) {
      this.#endTexts((open) => open.partId === undefined);
      this.#texts.push((text = { id: String(this.#count++), type, partId }));
      this.#write({ type: `${type}-start`, id: text.id });
    }
    this.#write({ type: `${type}-delta`, id: text.id, delta });
  }

  #endTexts(isEnded: (text: OpenText) => boolean): void {
    for (const { type, id } of this.#texts.filter(isEnded))
      this.#write({ type: `${type}-end`, id });
    this.#texts = this.#texts.filter((text) => !isEnded(text));
  }

  #endStep(): void {
    this.#endTexts(() => true);
    if (this.#isInStep) this.#write({ type: 'finish-step' });
  }

  #finish({ outcome, error }: EventOf<'run.ended'>): void {
    if (outcome === 'done') for (const callId of this.#calls.keys()) this.#ready(callId);
    this.#endStep();
    if (outcome === 'interrupted') return this.#write({ type: 'abort' });
    const hasFailed = outcome === 'failed';
    if (hasFailed) this.#write({ type: 'error', errorText: error?.message ?? 'The run failed.' });
    const reason = this.#finishReason === 'refusal' ? 'content-filter' : this.#finishReason;
    const messageMetadata = unlessEmpty({ model: this.#model, usage: this.#usage });
    this.#write({ type: 'finish', finishReason: hasFailed ? 'error' : reason, messageMetadata });
  }

  #skip(event: AgentEvent): void {
    const message = `Skipped ${event.type}, which the AI SDK's stream cannot carry here.`;
    this.#report({ code: 'unsupported-event', message, detail: event });
  }
}

function resultChunk({ state, output, error }: EventOf<'tool.end'>, printed?: string): Fields {
  if (state === 'denied') return { type: 'tool-output-denied' };
  if ((state ?? (error === undefined ? 'done' : 'failed')) === 'done') {
    return { type: 'tool-output-available', output: output ?? printed ?? null };
  }
  const fallback = state === 'interrupted' ? 'The call was interrupted.' : 'The tool failed.';
  return { type: 'tool-output-error', errorText: error ?? fallback };
}
