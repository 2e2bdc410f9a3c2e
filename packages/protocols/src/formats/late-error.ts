import type { RunError } from '#core';
import type { Output } from '../decode/output.js';
import { warning } from './common-events.js';

/** An error in a protocol where not every error is fatal. What follows it tells which it was. */
export class LateError {
  readonly #output: Output;
  #error: RunError | undefined;

  constructor(output: Output) {
    this.#output = output;
  }

  hold(error: RunError): void {
    this.survive();
    this.#error = error;
  }

  /** The run went on, so the error is only worth a notice. */
  survive(): void {
    if (this.#error) this.#output.emit(warning(this.#error.message));
    this.#error = undefined;
  }

  /** The run failed or the stream ended, so the error was the cause. */
  settle(): void {
    if (this.#error) this.#output.fail(this.#error);
    this.#error = undefined;
  }
}
