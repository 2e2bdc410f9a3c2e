import { html, LitElement, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { createSession } from '#core';
import type { ThinkingMode } from '#elements';
import { defineElement } from '#elements/define-element.js';
import { stamp, type Step } from './script.js';
import { conversationAfter, recordedHost } from './sessions.js';

/** Replays steps through the real reducers, with a scrubber. */
class TurnPlayer extends LitElement {
  @property({ attribute: false }) steps: readonly Step[] = [];
  @property({ type: Boolean }) verbose = false;
  @property() thinking: ThinkingMode = 'auto';
  /** Plays new steps from their start, instead of showing their end. */
  @property({ type: Boolean }) autoplay = false;

  @state() private position = 0;
  @state() private timer: ReturnType<typeof setTimeout> | undefined;

  readonly #host = recordedHost();
  readonly #session = createSession({ host: this.#host });

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#pause();
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has('steps')) return;
    this.#seek(this.steps.length);
    if (this.autoplay) this.#toggle();
  }

  protected override render(): unknown {
    const { steps, position } = this;
    return html`<div class="with-controls">
      <agent-chat
        .session=${this.#session}
        .verbose=${this.verbose}
        .thinking=${this.thinking}
      ></agent-chat>
      <div class="controls" dir="ltr" lang="en">
        <button @click=${this.#toggle}>${this.timer === undefined ? 'Play' : 'Pause'}</button>
        <input
          type="range"
          aria-label="Position in the turn"
          max=${steps.length}
          .valueAsNumber=${position}
          @input=${({ target }: Event) => this.#seek((target as HTMLInputElement).valueAsNumber)}
        />
        <output aria-live="off"
          >${position}/${steps.length} ${steps[position - 1]?.[1].type}</output
        >
      </div>
    </div>`;
  }

  #seek(position: number): void {
    this.#pause();
    this.position = position;
    const conversation = conversationAfter(stamp(this.steps.slice(0, position)));
    this.#host.events.next({ type: 'snapshot', conversation });
  }

  readonly #toggle = (): void => {
    if (this.timer !== undefined) return this.#pause();
    if (this.position === this.steps.length) this.#seek(0);
    this.#playNext();
  };

  #playNext(): void {
    const step = this.steps[this.position];
    if (!step) return this.#pause();
    const [wait, event] = step;
    this.timer = setTimeout(() => {
      this.#host.events.next({ ...event, time: Date.now() });
      this.position++;
      this.#playNext();
    }, wait);
  }

  #pause(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}

export function defineTurnPlayer(): void {
  defineElement('turn-player', TurnPlayer);
}
