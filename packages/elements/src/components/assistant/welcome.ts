import { css, html } from 'lit';
import { property } from 'lit/decorators.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import { token } from '../../theme/tokens.js';
import { avatarStyles, renderAvatar } from './avatar.js';
import type { Participant } from './variant.js';

const welcomeStyles = css`
  :host([variant='assistant']) {
    .empty {
      --_avatar: 48px;
      max-inline-size: 28rem;
    }

    .empty .avatar {
      margin: 0 auto 16px;
      box-shadow: 0 0 0 6px color-mix(in srgb, ${token.agentAccent} 12%, transparent);
    }

    .empty p {
      color: ${token.textMuted};
      text-wrap: balance;
    }

    .empty .title {
      margin-block-end: 4px;
      color: ${token.text};
      font-size: 1.5em;
      line-height: 1.3;
    }

    .suggestions {
      flex-flow: column;
      margin-block-start: 24px;
    }

    .suggestions button {
      display: flex;
      align-items: center;
      justify-content: space-between;
      gap: 12px;
      min-block-size: 44px;
      padding: 8px 16px;
      border-radius: calc(${token.radius} * 1.2);
      box-shadow: 0 1px 2px rgb(0 0 0 / 5%);
      color: ${token.text};
      font-size: inherit;
    }

    .suggestions button::after {
      content: '';
      flex: none;
      inline-size: 7px;
      block-size: 7px;
      border: solid ${token.accent};
      border-width: 1.5px 1.5px 0 0;
      rotate: 45deg;
    }

    .suggestions button:dir(rtl)::after {
      rotate: -135deg;
    }
  }
`;

/** The greeting of an empty conversation. It also styles the suggestions that follow it. */
export class Welcome extends InnerElement {
  static override styles = [avatarStyles, welcomeStyles];

  @property({ attribute: false }) participant: Participant | undefined;
  @property({ attribute: false }) greeting: string | undefined;

  readonly #strings = new StringsController(this, productStrings);

  protected override render(): unknown {
    return html`${renderAvatar(this.participant)}
      <p class="title">${this.#strings.text('welcomeTitle')}</p>
      <p dir="auto">${this.greeting || this.#strings.text('welcomeHint')}</p>`;
  }
}
