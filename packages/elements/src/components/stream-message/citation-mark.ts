// One numbered mark, and the preview of its source that opens on hover or focus.
import { css, html, nothing, render } from 'lit';
import { createElement } from '#markdown';
import type { StringsController } from '../../i18n/strings-controller.js';
import { token } from '../../theme/tokens.js';
import type { Citation } from './citation-marks.js';
import { webAddress } from '../../web-address.js';

export const citationStyles = css`
  /* A word joiner, so that a mark never starts a line. */
  .citation::before {
    content: '\\2060';
  }

  .citation > a {
    margin-inline-start: 3px;
    padding: 1px 5px;
    border: 1px solid transparent;
    border-radius: ${token.radiusSmall};
    background: color-mix(in srgb, ${token.text} 8%, transparent);
    color: ${token.textMuted};
    font-size: 0.75em;
    font-style: normal;
    font-weight: 500;
    font-variant-numeric: tabular-nums;
    text-decoration: none;
    vertical-align: 0.1em;
    white-space: nowrap;
  }

  .citation > a:is(:hover, :focus-visible) {
    background: ${token.accent};
    color: ${token.onAccent};
  }

  /* Not seen, but copied, so that the number does not run into the text. */
  .citation > a > span {
    font-size: 0;
  }

  .preview {
    position: fixed;
    inset: auto;
    inline-size: max-content;
    max-inline-size: min(22rem, 100vw - 16px);
    margin: 0;
    padding: 8px 12px;
    border: 1px solid ${token.borderStrong};
    border-radius: ${token.radius};
    background: ${token.background};
    box-shadow: 0 4px 16px rgb(0 0 0 / 12%);
    color: ${token.textMuted};
    font: ${token.fontSizeSmall} / 1.4 ${token.font};
    text-align: start;
    user-select: none;
  }

  .preview > * {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }

  .preview > b {
    color: ${token.text};
    font-weight: 600;
  }

  .preview > q {
    margin-block-start: 6px;
    -webkit-line-clamp: 5;
  }
`;

/** Beneath the mark, or above it where there is no room, and never past a side of the window. */
function placeBeside(preview: HTMLElement, link: Element): void {
  const { left, top, bottom } = link.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = preview;
  const { clientWidth } = document.documentElement;
  preview.style.left = `${Math.max(8, Math.min(left - 12, clientWidth - offsetWidth - 8))}px`;
  preview.style.top = `${bottom + offsetHeight > innerHeight ? top - offsetHeight : bottom}px`;
}

export function createMark(
  { number = 0, url, title, excerpt }: Citation,
  strings: StringsController,
): HTMLElement {
  const address = webAddress(url);
  const mark = createElement('span', { class: 'citation' });
  const link = createElement('a', {
    part: 'citation',
    'aria-label': strings.text('citation', { index: number, title: title || url || excerpt || '' }),
    ...(address
      ? { href: address.href, target: '_blank', rel: 'noopener noreferrer' }
      : { tabindex: '0', role: 'note' }),
  });
  const bracket = (sign: string): Node =>
    Object.assign(createElement('span'), { textContent: sign });
  link.append(bracket('['), strings.number(number), bracket(']'));
  mark.append(link);

  let closing: AbortController | undefined;
  const close = (): void => closing?.abort();
  function open(): void {
    if (closing?.signal.aborted === false) return;
    const { signal } = (closing = new AbortController());
    const preview = createElement('span', {
      class: 'preview',
      part: 'citation-preview',
      id: 'preview',
      role: 'tooltip',
      popover: 'manual',
    });
    // The title is the model's word. The host name says where the link really goes.
    render(
      html`<b dir="auto">${title || url}</b
        >${title && address ? html`<span>${address.hostname}</span>` : nothing}${excerpt ? html`<q dir="auto">${excerpt}</q>` : nothing}`,
      preview,
    );
    mark.append(preview);
    preview.showPopover();
    placeBeside(preview, link);
    link.setAttribute('aria-describedby', preview.id);
    // The text moves beneath it as the reply grows or the reader scrolls.
    const follow = (): void => {
      if (!mark.isConnected) close();
      if (signal.aborted) return;
      placeBeside(preview, link);
      requestAnimationFrame(follow);
    };
    requestAnimationFrame(follow);
    signal.addEventListener('abort', () => {
      preview.remove();
      link.removeAttribute('aria-describedby');
    });
    // Esc closes the preview, and so does not stop the run.
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape') return;
      event.preventDefault();
      event.stopPropagation();
      close();
    };
    addEventListener('keydown', onKey, { signal, capture: true });
  }
  mark.addEventListener('pointerenter', open);
  mark.addEventListener('pointerleave', close);
  link.addEventListener('focus', open);
  link.addEventListener('blur', close);
  return mark;
}
