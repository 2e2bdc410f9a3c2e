import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { formatInterval } from '../commands/loop-arguments.js';
import type { LoopSummary } from '../state/loops.js';
import type { Workbench } from '../state/workbench.js';
import { activityView } from './activity.js';

export function describeLoop({ agent, loop }: LoopSummary): string {
  return `${loop.state} · ${agent} · ${loop.iterations} of ${loop.budget} · every ${formatInterval(loop.intervalMs)}`;
}

function loopRow(summary: LoopSummary, workbench: Workbench): TemplateResult {
  const { loop, activity } = summary;
  const asking = workbench.loops.asking(summary);
  const button = (label: string, action: 'suspend' | 'resume' | 'kill'): TemplateResult => {
    const send = (): void =>
      workbench.attempt(() => workbench.loops.dispatch(summary, { type: 'loop.control', action }));
    return html`<button class="button" aria-label="${label} loop ${loop.number}" @click=${send}>
      ${label}
    </button>`;
  };
  return html`<li>
    <div class="loop">
      <strong>Loop ${loop.number}</strong>
      ${activityView(activity)}
      <span class="about">${describeLoop(summary)} · <bdi>${loop.prompt}</bdi></span>
      ${loop.state === 'running' ? button('Suspend', 'suspend') : button('Resume', 'resume')}
      ${button('Stop', 'kill')}
    </div>
    ${
      asking
        ? html`<agent-session .session=${asking}
            ><div class="loop-asks">
              <patch-review></patch-review><approval-card></approval-card></div
          ></agent-session>`
        : nothing
    }
  </li>`;
}

/** Every loop that is spending, or could be set to again, stays in sight. */
export function loopsBar(workbench: Workbench): unknown {
  const alive = workbench.loops.all.filter(
    ({ loop, activity }) =>
      activity !== 'idle' || loop.state === 'running' || loop.state === 'suspended',
  );
  if (alive.length === 0) return nothing;
  return html`<section class="loops" aria-label="Loops">
    <ul>
      ${repeat(
        alive,
        ({ id }) => id,
        (loop) => loopRow(loop, workbench),
      )}
    </ul>
  </section>`;
}
