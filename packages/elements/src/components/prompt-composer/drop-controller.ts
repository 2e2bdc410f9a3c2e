import type { ReactiveController, ReactiveControllerHost } from 'lit';

interface DropOptions {
  /** Where files may be dropped, or undefined if none are taken now. */
  zone(): HTMLElement | undefined;
  onDrop(files: FileList): void;
}

/** Takes files that are dropped anywhere on a chat, where a miss would make the browser leave the page. */
export class DropController implements ReactiveController {
  isDragging = false;

  readonly #host: ReactiveControllerHost & Element;
  readonly #options: DropOptions;
  #zone: HTMLElement | undefined;

  constructor(host: ReactiveControllerHost & Element, options: DropOptions) {
    this.#host = host;
    this.#options = options;
    host.addController(this);
  }

  hostUpdated(): void {
    this.#listenIn(this.#host.isConnected ? this.#options.zone() : undefined);
  }

  hostDisconnected(): void {
    this.#listenIn(undefined);
  }

  #listenIn(zone: HTMLElement | undefined): void {
    if (zone === this.#zone) return;
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      this.#zone?.removeEventListener(type, this.#onDrag);
      zone?.addEventListener(type, this.#onDrag);
    }
    this.#zone = zone;
  }

  readonly #onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    this.isDragging = event.type === 'dragover';
    if (event.type === 'drop') this.#options.onDrop(event.dataTransfer.files);
    this.#host.requestUpdate();
  };
}
