import type { StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import { emit, type Step } from './script.js';
import { replyAfter } from './sessions.js';
import { opening } from './turns.js';

/** A story of a reply that ends badly after these steps, for an element that is drawn inside one. */
export function endedReply(steps: readonly Step[], outcome: 'interrupted' | 'failed'): StoryObj {
  const error = outcome === 'failed' ? { message: 'The provider is overloaded (529).' } : undefined;
  const message = replyAfter([
    ...opening,
    ...steps,
    ...emit({ type: 'run.ended', outcome, error }),
  ]);
  return {
    parameters: { controls: { disable: true } },
    render: () => html`<chat-message .message=${message}></chat-message>`,
  };
}
