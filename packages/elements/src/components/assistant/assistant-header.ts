import { css, html } from 'lit';
import { property } from 'lit/decorators.js';
import type { HostStatus } from '#core';
import { chatStrings } from '../../i18n/chat.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import { token } from '../../theme/tokens.js';
import { avatarStyles, renderAvatar } from './avatar.js';
import type { Participant } from './variant.js';

const headerStyles = css`
  .identity {
    --_avatar: 34px;
    display: flex;
    align-items: center;
    gap: 10px;
    min-inline-size: 0;
    line-height: 1.3;
  }

  .identity > div {
    display: grid;
    justify-items: start;
  }

  .identity .ellipsis {
    max-inline-size: 100%;
  }

  .identity bdi {
    font-size: 1.07em;
    font-weight: 600;
  }

  .identity [role='status'] {
    color: ${token.textFaint};
    font-size: ${token.fontSizeCode};
  }

  .identity [data-state='offline'] {
    color: ${token.warning};
  }

  .identity [data-state='closed'] {
    color: ${token.danger};
  }
`;

/** Who the customer is talking to, and any trouble with the connection. It heads `agent-chat`. */
export class AssistantHeader extends InnerElement {
  static override styles = [avatarStyles, headerStyles];

  @property({ attribute: false }) participant: Participant | undefined;
  @property({ attribute: false }) connection: HostStatus['connection'] | undefined;

  readonly #strings = new StringsController(this, chatStrings, productStrings);

  protected override render(): unknown {
    const strings = this.#strings;
    const { participant, connection = 'online' } = this;
    return html`<div class="identity">
      ${renderAvatar(participant)}
      <div>
        <bdi class="ellipsis">${participant?.name || strings.text('assistant')}</bdi>
        <span class="ellipsis" part="connection" role="status" data-state=${connection}>
          ${strings.text(connection === 'online' ? 'assistantRole' : connection)}
        </span>
      </div>
    </div>`;
  }
}
