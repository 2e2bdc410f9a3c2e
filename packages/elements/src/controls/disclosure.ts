import type { ReactiveElement } from 'lit';
import { DisclosureEvent } from '../events.js';
import { isDetailsKey } from './keys.js';

/** Whether something is open: as the element suggests, until the reader chooses. */
export class Disclosure {
  readonly #host: ReactiveElement;
  readonly #suggest: () => boolean;
  #choice: boolean | undefined;

  constructor(host: ReactiveElement, suggest: () => boolean) {
    this.#host = host;
    this.#suggest = suggest;
  }

  get isOpen(): boolean {
    return this.#choice ?? this.#suggest();
  }

  get wasOpenedByReader(): boolean {
    return this.#choice === true;
  }

  choose(open: boolean): void {
    this.#choice = open;
    this.#host.requestUpdate();
  }

  readonly toggle = (): void => {
    this.choose(!this.isOpen);
    this.#host.dispatchEvent(new DisclosureEvent(this.isOpen));
  };

  readonly onKey = (event: KeyboardEvent): void => {
    if (!isDetailsKey(event)) return;
    event.preventDefault();
    this.toggle();
  };
}
