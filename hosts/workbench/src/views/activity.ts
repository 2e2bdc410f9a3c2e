import { html, nothing } from 'lit';
import type { SessionSummary } from '#core';

const words = { running: 'Running', waiting: 'Needs you' };

export function activityView(activity: SessionSummary['activity'] | undefined): unknown {
  if (!activity || activity === 'idle') return nothing;
  return html`<span class="activity ${activity}">${words[activity]}</span>`;
}
