import { css, html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { icon } from '../../controls/icons.js';
import { token } from '../../theme/tokens.js';
import type { Participant } from './variant.js';

const sparkle = 'M8 2c.5 3.4 2.6 5.5 6 6-3.4.5-5.5 2.6-6 6-.5-3.4-2.6-5.5-6-6 3.4-.5 5.5-2.6 6-6z';

/** A round picture. One that fails to load leaves the name's first letter, or else a mark. */
export function renderAvatar({ name = '', avatar = '' }: Participant = {}): unknown {
  const isAddress = /\/|\.\w{3}/.test(avatar);
  const [initial] = new Intl.Segmenter().segment(name.trim());
  const letters = (!isAddress && avatar) || initial?.segment;
  const picture = html`<img
    src=${avatar}
    alt=""
    @error=${({ target }: Event) => ((target as HTMLElement).hidden = true)}
  />`;
  return html`<span class="avatar" part="avatar" aria-hidden="true">
    ${isAddress ? keyed(avatar, picture) : nothing}<span>${letters ?? icon(sparkle)}</span>
  </span>`;
}

/** Whoever draws an avatar sets `--_avatar` to its size. */
export const avatarStyles = css`
  .avatar {
    display: flex;
    flex: none;
    inline-size: var(--_avatar);
    block-size: var(--_avatar);
    overflow: hidden;
    border-radius: 50%;
    font-size: calc(var(--_avatar) * 0.46);
    font-weight: 600;
    line-height: 1;
    user-select: none;
  }

  .avatar > * {
    display: grid;
    flex: none;
    place-content: center;
    inline-size: 100%;
    object-fit: cover;
  }

  .avatar > span {
    background: ${token.agentAccent};
    color: ${token.onAccent};
  }

  .avatar .icon {
    inline-size: 1.25em;
    block-size: 1.25em;
    fill: currentColor;
    stroke-width: 0.5;
  }
`;
