import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { until } from 'lit/directives/until.js';
import type { SessionAction, SessionEvent } from '#elements';
import { download } from '../export.js';
import { themes, thinkingModes } from '../state/preferences.js';
import type { Workbench } from '../state/workbench.js';
import { iconButton, options, valueOf } from './controls.js';

function actionsFor(workbench: Workbench): SessionAction[] {
  const { sessions } = workbench.backend;
  return [
    { label: 'Open in a new pane', run: ({ id }) => workbench.split(id) },
    { label: 'Export as Markdown', run: ({ id }) => download(sessions, id, 'markdown') },
    { label: 'Export as JSON', run: ({ id }) => download(sessions, id, 'json') },
  ];
}

function settings(workbench: Workbench): TemplateResult {
  const { backend, preferences } = workbench;
  const chooseModel = (): void =>
    workbench.attempt(() => backend.chooseModel?.().then(workbench.changed));
  return html`<div class="settings">
    ${guard([], () => until(backend.warning?.then((text) => text && html`<p class="warning">${text}</p>`)))}
    <div class="setting">
      Model
      ${
        backend.chooseModel
          ? html`<button
              class="quiet value"
              aria-label="Model: ${backend.label}"
              @click=${chooseModel}
            >
              ${backend.label}
            </button>`
          : html`<span class="value">${backend.label}</span>`
      }
    </div>
    <label class="setting">
      Thinking
      <select
        class="quiet"
        @change=${(event: Event) => workbench.prefer({ thinking: valueOf(event) })}
      >
        ${options(thinkingModes, preferences.thinking)}
      </select>
    </label>
    <label class="setting">
      Theme
      <select
        class="quiet"
        @change=${(event: Event) => workbench.prefer({ theme: valueOf(event) })}
      >
        ${options(themes, preferences.theme)}
      </select>
    </label>
  </div>`;
}

export function sidebarView(workbench: Workbench): TemplateResult {
  const onChoice = ({ id, followsDeletion }: SessionEvent): void =>
    workbench.show(id, workbench.focused, { moveCaret: !followsDeletion });
  return html`<nav class="sidebar ${workbench.isDrawerOpen ? 'drawer' : ''}" aria-label="Sessions">
    <header>
      <h1>liveturn</h1>
      ${iconButton('close', 'Close the list', () => workbench.setDrawer(false))}
    </header>
    <session-list
      drafts="workbench"
      .directory=${workbench.backend.sessions}
      .sessionId=${workbench.focused?.session.id}
      .shown=${workbench.panes.map(({ session }) => session.id)}
      .actions=${guard([], () => actionsFor(workbench))}
      .newSession=${() => workbench.blankId()}
      @lt-session=${onChoice}
    ></session-list>
    ${settings(workbench)}
  </nav>`;
}
