// The demo's card that answers its own call. It is also a small example of a renderer in Lit.
import { html, render } from 'lit';
import type { LiveSession } from '#core';
import type { Renderers, ToolCall, ToolRenderer } from '#elements';

const name = 'pick_tip';

const tipCard: ToolRenderer = (container, first, { answer }) => {
  function update({ state, input, output }: ToolCall): void {
    const { percents } = Object(input) as { percents?: unknown };
    const buttons = (Array.isArray(percents) ? percents : []).map(
      (percent) =>
        html`<button
          class="button ${output === percent ? 'primary' : ''}"
          aria-pressed=${output === percent}
          ?disabled=${state !== 'running'}
          @click=${() => answer({ output: percent })}
        >
          ${percent}%
        </button>`,
    );
    render(html`<div class="tip-card" role="group" aria-label="Tip">${buttons}</div>`, container);
  }
  update(first);
  return { update };
};

export const demoRenderers: Renderers = { tools: { [name]: tipCard } };

/** Offers the card's tool for as long as the session suggests its scenario, as only the demo does. */
export function offerTipCard(session: LiveSession): () => void {
  let withdraw: (() => void) | undefined;
  return session.subscribe(({ conversation: { info } }) => {
    if (info.suggestions?.includes('Answer in a card')) {
      withdraw ??= session.addTool({
        name,
        description: 'Lets the user pick a tip.',
        waitsForUser: true,
      });
    } else {
      withdraw?.();
      withdraw = undefined;
    }
  });
}
