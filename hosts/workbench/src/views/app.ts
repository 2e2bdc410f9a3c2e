import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { Pane } from '../state/pane.js';
import type { Workbench } from '../state/workbench.js';
import { activityView } from './activity.js';
import { loopsBar } from './loops-bar.js';
import { paneView, titleOf } from './pane.js';
import { sidebarView } from './sidebar.js';

/** Where panes do not fit side by side, one shows at a time. */
function paneTabs(workbench: Workbench): unknown {
  if (workbench.panes.length < 2) return nothing;
  const tab = (pane: Pane): TemplateResult => {
    const summary = workbench.sessions.get(pane.session.id);
    return html`<button
      aria-current=${pane === workbench.focused}
      @click=${() => workbench.focus(pane)}
    >
      <span class="name" dir="auto">${titleOf(pane, workbench)}</span
      >${activityView(summary?.activity)}
    </button>`;
  };
  return html`<div class="tabs" role="group" aria-label="Panes">${workbench.panes.map(tab)}</div>`;
}

export function appView(workbench: Workbench): TemplateResult {
  const { panes, isDrawerOpen } = workbench;
  return html`<div class="workbench">
    ${sidebarView(workbench)}
    ${isDrawerOpen ? html`<div class="scrim" @click=${() => workbench.setDrawer(false)}></div>` : nothing}
    <main ?inert=${isDrawerOpen}>
      <div class="stage panes-${panes.length}">
        ${loopsBar(workbench)} ${paneTabs(workbench)}
        <div class="panes">
          ${repeat(
            panes,
            (pane) => pane,
            (pane) => paneView(pane, workbench),
          )}
        </div>
      </div>
    </main>
  </div>`;
}

export function failureView(message: string): TemplateResult {
  return html`<main class="failure">
    <h1>liveturn</h1>
    <p role="alert">${message}</p>
    <button class="button" @click=${() => location.reload()}>Try again</button>
  </main>`;
}
