import type { Output } from '../../decode/output.js';
import { objects, string, type Fields } from '../../json.js';

const textFields = ['reasoning_content', 'reasoning'] as const;
const partId = 'reasoning';

/** Reads thinking in each dialect, and remembers which, since servers want it back the same way. */
export class Reasoning {
  readonly #output: Output;
  #details: Record<string, unknown>[] = [];
  #isOpen = false;
  #hasPart = false;

  constructor(output: Output) {
    this.#output = output;
  }

  read(fields: Fields): void {
    const field = textFields.find((name) => string(fields[name]));
    const details = objects(fields.reasoning_details);
    if (!field && details.length === 0) return;
    details.forEach((detail) => this.#merge(detail));
    // OpenRouter sends the same text in both places.
    const delta = field
      ? string(fields[field])
      : details.map((detail) => string(detail.text ?? detail.summary) ?? '').join('');
    if (!delta) return;
    const native = !this.#isOpen && field ? { 'openai-chat': { field } } : undefined;
    this.#isOpen = true;
    this.#output.emit({ type: 'message.delta', kind: 'thinking', delta, partId, native });
  }

  /** Ends the thinking part, because the answer or a call has begun. */
  pause(): void {
    if (this.#isOpen) this.#output.emit({ type: 'part.end', partId });
    this.#hasPart ||= this.#isOpen;
    this.#isOpen = false;
  }

  /** Stores the details, whose signatures come last. With no text, an empty part carries them. */
  finish(): void {
    this.pause();
    if (this.#details.length > 0) {
      if (!this.#hasPart) {
        this.#output.emit({ type: 'message.delta', kind: 'thinking', delta: '', partId });
      }
      const native = { 'openai-chat': { details: this.#details } };
      this.#output.emit({ type: 'part.end', partId, native });
    }
    this.#details = [];
    this.#hasPart = false;
  }

  #merge(detail: Fields): void {
    const last = this.#details.at(-1);
    const continues = last && last.type === detail.type && last.index === detail.index;
    if (!continues || detail.type === 'reasoning.encrypted') {
      this.#details.push({ ...detail });
      return;
    }
    for (const [key, value] of Object.entries(detail)) {
      const isText = key === 'text' || key === 'summary';
      if (isText) last[key] = (string(last[key]) ?? '') + (string(value) ?? '');
      else if (value) last[key] = value;
    }
  }
}
