import type { Native, TextKind } from '#core';
import type { Output } from '../../decode/output.js';
import { parseJson, string, unlessEmpty, type Fields } from '../../json.js';
import { unwrapText } from '../common-events.js';

export function nativeOf(fields: Fields): Native | undefined {
  const kept = unlessEmpty(fields);
  return kept && { 'ag-ui': kept };
}

export interface Call {
  readonly name: string;
  inputText: string;
}

export const inputOf = (call: Call): unknown => parseJson(call.inputText.trim() || '{}');

/** The messages and calls of one agent: the run's own, or a sub-agent's. */
export class AgUiAgent {
  readonly output: Output;
  /** The calls that have no result yet. */
  readonly calls = new Map<string, Call>();
  /** Messages in roles other than the assistant's, which are shown once whole. */
  readonly #others = new Map<string, { role: string; text: string }>();
  /** What `…_CHUNK` events opened. It ends when anything else begins. */
  #implicit: { kind: TextKind | 'call'; id: string } | undefined;

  constructor(output: Output) {
    this.output = output;
  }

  readText(kind: TextKind, phase: string, event: Fields): void {
    const implicit = this.#implicit?.kind === kind ? this.#implicit.id : undefined;
    const id = string(event.messageId) ?? implicit ?? '';
    if (phase === 'END') return this.#endText(kind, id);
    if (phase === 'START' || (phase === 'CHUNK' && id !== implicit)) {
      this.endImplicit();
      if (phase === 'CHUNK') this.#implicit = { kind, id };
      this.#startText(kind, id, string(event.role) ?? 'assistant');
    }
    const other = this.#others.get(id);
    if (other) other.text += string(event.delta) ?? '';
    else this.output.delta(kind, event.delta, `${kind}:${id}`);
  }

  readCall(phase: string, event: Fields): void {
    const implicit = this.#implicit?.kind === 'call' ? this.#implicit.id : undefined;
    const callId = string(event.toolCallId) ?? implicit;
    if (!callId) return this.output.malformed(`${String(event.type)} has no toolCallId`);
    if (callId !== implicit || phase !== 'CHUNK') this.endImplicit();
    if (phase === 'CHUNK') this.#implicit = { kind: 'call', id: callId };
    if (phase === 'START' || (phase === 'CHUNK' && !this.calls.has(callId))) {
      const name = string(event.toolCallName) ?? 'tool';
      this.calls.set(callId, { name, inputText: '' });
      const native = nativeOf({ parentMessageId: string(event.parentMessageId) });
      this.output.startCall({ callId, name, native });
    }
    if (phase === 'END') {
      this.output.emit({ type: 'tool.ready', callId });
    } else if (phase === 'RESULT') {
      const { content, messageId: resultId, error } = event;
      const result = { output: unwrapText(content), error: string(error) };
      this.calls.delete(callId);
      this.output.emit({ type: 'tool.end', callId, ...result, native: nativeOf({ resultId }) });
    } else {
      const call = this.calls.get(callId);
      if (call) call.inputText += string(event.delta) ?? '';
      this.output.callInput(callId, event.delta);
    }
  }

  readEncryptedValue({ subtype, entityId, encryptedValue }: Fields): void {
    const id = String(entityId);
    const native = nativeOf({ encryptedValue });
    if (subtype === 'tool-call') this.output.emit({ type: 'tool.update', callId: id, native });
    else this.output.emit({ type: 'part.end', partId: `thinking:${id}`, native });
  }

  endImplicit(): void {
    if (!this.#implicit) return;
    const { kind, id } = this.#implicit;
    this.#implicit = undefined;
    if (kind === 'call') this.output.emit({ type: 'tool.ready', callId: id });
    else this.#endText(kind, id);
  }

  #startText(kind: TextKind, id: string, role: string): void {
    if (kind === 'text' && role !== 'assistant') {
      this.#others.set(id, { role, text: '' });
    } else {
      const native = nativeOf({ messageId: string(id) });
      this.output.emit({ type: 'message.delta', kind, delta: '', partId: `${kind}:${id}`, native });
    }
  }

  #endText(kind: TextKind, id: string): void {
    const other = this.#others.get(id);
    if (!other) return this.output.emit({ type: 'part.end', partId: `${kind}:${id}` });
    const { role, text } = other;
    this.#others.delete(id);
    if (role !== 'user') return this.output.emit({ type: 'notice', topic: role, text });
    // An echo of the prompt has the prompt's id, and so is not shown twice.
    const parts = [{ type: 'text', id: '0', text }] as const;
    this.output.emit({ type: 'message.added', message: { id, role, parts } });
  }
}
