import { css, html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { Session } from '#core';
import { SessionController } from '../../controllers/session-controller.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { token } from '../../theme/tokens.js';

/** From this share on, the meter warns. It is about where agents begin to summarise the history. */
const nearlyFull = 0.8;

const contextMeterStyles = css`
  :host {
    display: inline-block;
  }

  [role='meter'] {
    display: flex;
    align-items: center;
    gap: 6px;
    min-block-size: 28px;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .nearly-full[role='meter'] {
    color: ${token.warning};
  }

  @media (pointer: coarse) {
    [role='meter'] {
      min-block-size: 40px;
    }
  }

  svg {
    inline-size: 16px;
    block-size: 16px;
    fill: none;
    stroke: currentColor;
    rotate: -90deg;
  }
`;

/**
 * How full the model's context is, as a pie and a percentage. Its tooltip gives the
 * tokens. The composer draws one by itself when the host reports the context. Each property that is
 * not set comes from the session.
 *
 * @element context-meter
 * @csspart meter - The pie and the percentage.
 */
export class ContextMeter extends LitElement {
  static override styles = [baseStyles, contextMeterStyles];

  /** The session to show, in place of the one around it. */
  @property({ attribute: false }) session: Session | undefined;
  /** The tokens in the context. */
  @property({ type: Number }) used: number | undefined;
  /** The tokens that the context can hold. Without a size, nothing is drawn. */
  @property({ type: Number }) size: number | undefined;

  readonly #strings = new StringsController(this, chatStrings);
  readonly #chat = new SessionController(this, {
    watch: (state) => [state.conversation.info.context],
  });

  protected override render(): unknown {
    const strings = this.#strings;
    const context = this.#chat.state?.conversation.info.context;
    const { used = context?.used ?? 0, size = context?.size ?? 0 } = this;
    if (!(size > 0)) return nothing;
    const share = Math.min(Math.max(used / size || 0, 0), 1);
    const short = (count: number): string => strings.number(count, { notation: 'compact' });
    const label = strings.text('context');
    const tokens = strings.text('contextTokens', { used: short(used || 0), size: short(size) });
    // A native meter cannot be drawn as a pie, and a bar takes too much of a narrow composer.
    return html`<div
      part="meter"
      class=${share >= nearlyFull ? 'nearly-full' : ''}
      role="meter"
      aria-label=${label}
      aria-valuenow=${Math.round(share * 100)}
      aria-valuetext=${tokens}
      title="${label}: ${tokens}"
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.25" stroke-width="1.25" />
        <circle
          cx="8"
          cy="8"
          r="2.25"
          stroke-width="4.5"
          pathLength="1"
          stroke-dasharray="${share} 1"
        />
      </svg>
      ${strings.number(share, { style: 'percent' })}
    </div>`;
  }
}
