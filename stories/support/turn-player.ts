import { css, html, LitElement, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { BehaviorSubject, NEVER } from 'rxjs';
import { createSession, type AgentEvent, type Command, type Engine, type HostStatus } from '#core';
import { defineElement } from '#elements/define-element.js';
import { engineAt } from '../setups/sessions.js';
import { stamp, type Step } from './script.js';
import { conversationAfter } from './sessions.js';

const styles = css`
  :host {
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
    block-size: 100%;
  }

  .bar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 12px;
    padding: 6px 16px;
    border-block-start: 1px solid light-dark(#e2e4e8, #303238);
    background: light-dark(#f3f4f6, #232529);
    font-variant-numeric: tabular-nums;
  }

  button {
    min-inline-size: 4.5rem;
    min-block-size: 28px;
    font: inherit;
  }

  input {
    flex: 1;
    min-inline-size: 4rem;
    min-block-size: 24px;
  }

  output {
    min-inline-size: 11rem;
  }
`;

/**
 * Replays steps in the chat inside it, with a scrubber. It waits at an approval, which Allow or Play
 * gives. Any other command, such as Stop, leaves the recording for a real engine, until the next seek.
 */
export class TurnPlayer extends LitElement {
  static override styles = styles;

  @property({ attribute: false }) steps: readonly Step[] = [];

  @state() private position = 0;
  @state() private isPlaying = false;

  #timer: ReturnType<typeof setTimeout> | undefined;
  #engine: Engine | undefined;
  readonly #events = new BehaviorSubject<AgentEvent>({
    type: 'snapshot',
    conversation: conversationAfter([]),
  });
  readonly #session = createSession({
    host: {
      events: this.#events,
      status: new BehaviorSubject<HostStatus>({
        connection: 'online',
        capabilities: { stop: true, queue: true, branches: true, attachments: true },
      }),
      diagnostics: NEVER,
      dispatch: (command) => this.#dispatch(command),
      close: () => undefined,
    },
  });

  /** Plays other steps, from their start. */
  async play(steps: readonly Step[]): Promise<void> {
    this.steps = steps;
    await this.updateComplete;
    this.#play();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#halt();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('steps')) this.#seek(this.steps.length);
  }

  protected override render(): unknown {
    const { steps, position, isPlaying } = this;
    return html`<slot></slot>
      <div class="bar" dir="ltr" lang="en">
        <slot name="bar"></slot>
        <button @click=${() => (isPlaying ? this.#seek(position) : this.#play())}>
          ${isPlaying ? 'Pause' : 'Play'}
        </button>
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
      </div>`;
  }

  get #isAtApproval(): boolean {
    return !this.#engine && this.steps[this.position]?.[1].type === 'ask.answered';
  }

  /** Shows the turn as it was at a position, and holds it there. */
  #seek(position: number): void {
    this.#halt();
    this.position = position;
    Object.assign(this.querySelector('agent-chat') ?? {}, { session: this.#session });
    const conversation = conversationAfter(stamp(this.steps.slice(0, position)));
    const { run } = conversation;
    const seconds = Math.floor((Date.now() - (run?.startedAt ?? 0)) / 1000);
    // The chat's clock counts from the start of the run, so that start keeps pace with the pause.
    const hold = (): void => {
      const held = run && { ...run, startedAt: Date.now() - seconds * 1000 };
      this.#events.next({ type: 'snapshot', conversation: { ...conversation, run: held } });
      if (run) this.#timer = setTimeout(hold, 250);
    };
    hold();
  }

  #play(): void {
    this.#seek(this.position % this.steps.length || 0);
    this.#halt();
    this.isPlaying = true;
    this.#step();
  }

  #step(): void {
    const [, event] = this.steps[this.position] ?? [];
    if (event) this.#events.next({ ...event, time: Date.now() });
    const [wait] = this.steps[++this.position] ?? [];
    if (wait === undefined || this.#isAtApproval) this.#seek(this.position);
    else this.#timer = setTimeout(() => this.#step(), wait);
  }

  #halt(): void {
    clearTimeout(this.#timer);
    this.isPlaying = false;
    const engine = this.#engine;
    this.#engine = undefined;
    engine?.close();
  }

  async #dispatch(command: Command): Promise<void> {
    if (command.type === 'answer' && this.#isAtApproval) {
      const { approved, optionId } = command.answer;
      const [ask] = this.#session.state.conversation.asks;
      const option = ask?.kind === 'approval' && ask.options?.find(({ id }) => id === optionId);
      if (option ? option.kind.startsWith('allow') : approved) return this.#play();
    }
    if (!this.#engine) {
      this.#halt();
      const engine = (this.#engine = engineAt(this.#session.state.conversation));
      engine.events.subscribe((event) => engine === this.#engine && this.#events.next(event));
    }
    await this.#engine.dispatch(command);
  }
}

export function defineTurnPlayer(): void {
  defineElement('turn-player', TurnPlayer);
}
