import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { formatInterval } from '../commands/loop-arguments.js';
import type { LoopSummary } from '../state/loops.js';
import type { Workbench } from '../state/workbench.js';
import { activityView } from './activity.js';
import { askUser } from './dialog.js';

export function describeLoop({ agent, loop }: LoopSummary): string {
  return `${loop.state} · ${agent} · ${loop.iterations} of ${loop.budget} · every ${formatInterval(loop.intervalMs)}`;
}

export type LoopAction = 'suspend' | 'resume' | 'kill';

/** A kill cannot be taken back, so it asks first. False if the user thought better of it. */
export async function controlLoop(
  { loops }: Workbench,
  summary: LoopSummary,
  action: LoopAction,
): Promise<boolean> {
  const { number, state, prompt } = summary.loop;
  if (action === 'kill' && (state === 'running' || state === 'suspended')) {
    const answer = await askUser({
      title: `Stop loop ${number} for good?`,
      body: html`<p class="loop-prompt" dir="auto">${prompt}</p>
        <p>It stops at once, and cannot be resumed. Its log is kept.</p>`,
      confirm: 'Stop loop',
      isDestructive: true,
    });
    if (!answer) return false;
  }
  await loops.dispatch(summary, { type: 'loop.control', action });
  return true;
}

function loopRow(summary: LoopSummary, workbench: Workbench): TemplateResult {
  const { loop, activity } = summary;
  const session = workbench.loops.sessionOf(summary);
  const button = (label: string, action: LoopAction): TemplateResult => {
    const send = (): void => workbench.attempt(() => controlLoop(workbench, summary, action));
    return html`<button class="button" aria-label="${label} loop ${loop.number}" @click=${send}>
      ${label}
    </button>`;
  };
  const controls = {
    running: [button('Suspend', 'suspend'), button('Stop', 'kill')],
    suspended: [button('Resume', 'resume'), button('Stop', 'kill')],
    finished: loop.problem ? button('Dismiss', 'kill') : nothing,
    killed: nothing,
  };
  return html`<li>
    <div class="loop">
      <strong>Loop ${loop.number}</strong>
      ${activityView(activity)}
      <span class="about">${describeLoop(summary)} · <bdi>${loop.prompt}</bdi></span>
      ${controls[loop.state]}
    </div>
    <p class="loop-problem" role="status" dir="auto">${loop.problem ?? nothing}</p>
    ${
      session
        ? html`<agent-session .session=${session}
            ><div class="loop-asks">
              <patch-review></patch-review><approval-card></approval-card></div
          ></agent-session>`
        : nothing
    }
  </li>`;
}

/** Every loop that is spending, could be set to again, waits, is watched or finished badly stays in sight. */
export function loopsBar(workbench: Workbench): unknown {
  const alive = workbench.loops.all.filter(
    (summary) =>
      workbench.loops.sessionOf(summary) ||
      summary.loop.state === 'suspended' ||
      (summary.loop.state === 'finished' && summary.loop.problem),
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
