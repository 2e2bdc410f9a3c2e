import { html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { HostStatus, Session, Usage } from '#core';
import { SessionController } from '../../controllers/session-controller.js';
import { waitsForInput, watchTakenAsks } from '../../controllers/taken-asks.js';
import { formatCost, formatDuration } from '../../i18n/formats.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { agentAccent } from '../../theme/accent.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { statusOf, totalUsage, type Status, type TurnPhase } from './status.js';
import { turnStatusStyles } from './turn-status.styles.js';

/**
 * One line on the turn: a spinner with "thinking…" until the first content, then the model and the
 * time so far, and at the end the totals. It also says when the connection is not up, and
 * while offline it says only that, since the turn's progress is unknown. Each property
 * that is not set comes from the session.
 *
 * @element turn-status
 * @csspart spinner - The Braille spinner.
 * @csspart totals - Tokens and cost.
 * @csspart connection - The state of the connection.
 */
export class TurnStatus extends LitElement {
  static override styles = [baseStyles, controlStyles, turnStatusStyles];

  /** The session to show, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** `idle`, `waiting`, `streaming` or `approval`. */
  @property() phase: TurnPhase | undefined;
  /** The model's name. */
  @property() model: string | undefined;
  /** When the run began, in milliseconds since 1970. */
  @property({ type: Number, attribute: 'started-at' }) startedAt: number | undefined;
  /** The totals. A cost shows only if they have one. */
  @property({ attribute: false }) usage: Usage | undefined;
  /** `connecting`, `online`, `offline` or `closed`. */
  @property() connection: HostStatus['connection'] | undefined;
  /** When idle, leaves out the model and the context, as where a composer's picker and meter show them. */
  @property({ type: Boolean }) brief = false;
  /**
   * When idle with nothing else to say, it says "Ready", as where it is alone in a header.
   * @internal
   */
  @property({ attribute: false }) saysReady = false;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #chat = new SessionController(this, {
    watch: (state) => {
      const { messages, info, asks } = state.conversation;
      return [...Object.values(statusOf(state)), messages, info, asks];
    },
  });
  #tick: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    super();
    watchTakenAsks(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#tick);
  }

  get #status(): Status {
    const { state } = this.#chat;
    const status: Status = state ? statusOf(state) : { phase: 'idle' };
    const { phase = status.phase, model = status.model, startedAt = status.startedAt } = this;
    return { ...status, phase, model, startedAt, connection: this.connection ?? status.connection };
  }

  protected override render(): unknown {
    const status = this.#status;
    const { phase, connection = 'online' } = status;
    const trouble = connection === 'online' ? nothing : this.#strings.text(connection);
    return html`<div class=${phase} ${agentAccent(this.#chat.state?.conversation.info.accent)}>
      ${phase === 'idle' || connection === 'offline' ? nothing : this.#renderProgress(status)}
      ${phase === 'idle' && connection === 'online' ? this.#renderTotals(this.brief ? { phase } : status) : nothing}
      <span class="connection" part="connection" role="status" data-state=${connection}
        >${trouble}</span
      >
    </div>`;
  }

  protected override updated(): void {
    clearTimeout(this.#tick);
    const { phase, startedAt } = this.#status;
    if (phase === 'idle' || startedAt === undefined || !this.isConnected) return;
    const untilNextSecond = 1000 - (Math.max(0, Date.now() - startedAt) % 1000);
    this.#tick = setTimeout(() => this.requestUpdate(), untilNextSecond);
  }

  #renderProgress({ phase, isStopping, model, startedAt }: Status): unknown {
    const strings = this.#strings;
    const isForUser = !this.phase && waitsForInput(this.#chat.state?.conversation.asks);
    const label =
      isStopping && !this.phase
        ? strings.text('stopping')
        : isForUser
          ? strings.text('statusWaitingForYou')
          : phase === 'streaming'
            ? model
            : strings.text(phase === 'waiting' ? 'waiting' : 'waitingForApproval');
    const seconds = startedAt === undefined ? 0 : Math.floor((Date.now() - startedAt) / 1000);
    return html`
      <span class="spinner" part="spinner" aria-hidden="true"></span>
      ${label ? html`<bdi class="label ellipsis">${label}</bdi>` : nothing}
      ${seconds > 0 ? html`<span>${formatDuration(strings, seconds * 1000)}</span>` : nothing}
    `;
  }

  #renderTotals({ model, context }: Status): unknown {
    const strings = this.#strings;
    const { messages = [], shelved = [] } = this.#chat.state?.conversation ?? {};
    const usage = this.usage ?? totalUsage([...messages, ...shelved]) ?? {};
    const tokens = (key: 'tokensIn' | 'tokensOut', count: number | undefined): string | false =>
      !!count && strings.text(key, { count: strings.number(count, { notation: 'compact' }) });
    const share =
      context?.size && strings.number(context.used / context.size, { style: 'percent' });
    const facts = [
      tokens('tokensIn', usage.inputTokens),
      tokens('tokensOut', usage.outputTokens),
      usage.cost && formatCost(strings, usage.cost),
      share && strings.text('contextUsed', { percent: share }),
    ].filter(Boolean);
    const totals = facts.join(' · ');
    if (this.saysReady && !model && !totals) return html`<span>${strings.text('ready')}</span>`;
    return html`
      ${model ? html`<bdi class="model ellipsis">${model}</bdi>` : nothing}
      ${
        totals
          ? html`<span class="ellipsis" part="totals" title="${strings.text('tokens')}: ${totals}">
              ${totals}
            </span>`
          : nothing
      }
    `;
  }
}
