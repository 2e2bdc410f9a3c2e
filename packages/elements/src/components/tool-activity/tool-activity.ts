import { css, html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { countSteps, type Part, type Session, type SessionState } from '#core';
import { isWorking } from '../../controllers/run-state.js';
import { SessionController } from '../../controllers/session-controller.js';
import { waitsForInput, watchTakenAsks } from '../../controllers/taken-asks.js';
import { chatStrings } from '../../i18n/chat.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { token } from '../../theme/tokens.js';
import { argumentOf, isUnderway, lastCall, verbOf } from '../tool-row/describe.js';

const livePartsOf = (state: SessionState | undefined): readonly Part[] =>
  (isWorking(state) && state?.conversation.live?.parts) || [];

/** The tool that the run waits for the page to run. If the page has none, it waits for ever. */
const awaitedBy = (state: SessionState | undefined): string | undefined =>
  isWorking(state) ? state?.conversation.asks.find(({ kind }) => kind === 'tool')?.name : undefined;

function activityOf(parts: readonly Part[]): [count: number, current: string] {
  const call = lastCall(parts, ({ state }) => isUnderway(state));
  return [
    countSteps(parts).calls,
    call ? (call.title ?? `${verbOf(call.name)} ${argumentOf(call)}`) : '',
  ];
}

const toolActivityStyles = css`
  div {
    display: flex;
    align-items: center;
    gap: 8px;
    block-size: 26px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeCode};
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  div:has(span)::before,
  div:has(span)::after {
    content: '';
    flex: none;
    inline-size: 12px;
    border-block-start: 1px solid ${token.border};
  }

  div:has(span)::after {
    flex-grow: 1;
  }

  span {
    color: ${token.textMuted};
    font-weight: 500;
  }
`;

/**
 * The rule above the composer, which counts the turn's tool calls and names the one under way. It
 * keeps its height when idle, so that nothing shifts.
 *
 * @element tool-activity
 */
export class ToolActivity extends LitElement {
  static override styles = [baseStyles, controlStyles, toolActivityStyles];

  /** The session to show, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** The parts of the reply being written, in place of the session's. */
  @property({ attribute: false }) parts: readonly Part[] | undefined;

  readonly #strings = new StringsController(this, chatStrings, productStrings);
  readonly #chat = new SessionController(this, {
    watch: (state) => [
      ...activityOf(livePartsOf(state)),
      awaitedBy(state),
      state.conversation.asks,
    ],
  });

  constructor() {
    super();
    watchTakenAsks(this);
  }

  protected override render(): unknown {
    const { state } = this.#chat;
    const [count, underway] = activityOf(this.parts ?? livePartsOf(state));
    const name = this.parts ? undefined : awaitedBy(state);
    const isForUser = !this.parts && isWorking(state) && waitsForInput(state?.conversation.asks);
    const awaited = name ? this.#strings.text('waitingForTool', { name }) : underway;
    const current = isForUser ? this.#strings.text('waitingForYou') : awaited;
    return html`<div>
      ${count > 0 ? html`<span>${this.#strings.text('toolCallsActive', { count })}</span>` : nothing}
      ${current ? html`<bdi class="ellipsis">${current}</bdi>` : nothing}
    </div>`;
  }
}
