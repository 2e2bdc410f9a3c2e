import type { ReactiveControllerHost } from 'lit';
import type { StringKey } from '../i18n/strings-controller.js';

const SHOWN_MS = 2000;

/** Says for a moment how an action went that shows no result of its own, such as copying. */
export class OutcomeNotice {
  /** The text to show now, if any. */
  key: StringKey | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #host: ReactiveControllerHost;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  /** Shows one text or the other when the work settles. */
  async after(
    work: Promise<void>,
    { done, failed }: { done?: StringKey; failed: StringKey },
  ): Promise<void> {
    const key = await work.then(
      () => done,
      () => failed,
    );
    this.#show(key);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#show(undefined), SHOWN_MS);
  }

  #show(key: StringKey | undefined): void {
    this.key = key;
    this.#host.requestUpdate();
  }
}
