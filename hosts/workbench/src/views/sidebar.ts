import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { SessionSummary } from '#core';
import { download } from '../export.js';
import { themes, thinkingModes } from '../state/preferences.js';
import type { Workbench } from '../state/workbench.js';
import { activityView } from './activity.js';
import { icon, iconButton, options, valueOf } from './controls.js';
import { askUser } from './dialog.js';
import { titleOf } from './pane.js';

async function rename(session: SessionSummary, workbench: Workbench): Promise<void> {
  const body = html`<label
    >Title
    <input name="title" .value=${session.title ?? ''} required maxlength="200" dir="auto" autofocus
  /></label>`;
  const answer = await askUser({ title: 'Rename session', body, confirm: 'Rename' });
  if (answer?.title) await workbench.rename(session.id, answer.title.trim());
}

async function remove(session: SessionSummary, workbench: Workbench): Promise<void> {
  const body = html`<p>
    “<bdi>${titleOf(session)}</bdi>” and all its messages will be gone for good. Files that it
    changed stay as they are.
  </p>`;
  if (await askUser({ title: 'Delete session?', body, confirm: 'Delete', isDestructive: true })) {
    await workbench.backend.sessions.remove(session.id);
  }
}

function sessionRow(session: SessionSummary, workbench: Workbench): TemplateResult {
  const { id } = session;
  const menuId = `menu-${id}`;
  const item = (label: string, action: () => Promise<void>): TemplateResult =>
    html`<button
      popovertarget=${menuId}
      popovertargetaction="hide"
      @click=${() => workbench.attempt(action)}
    >
      ${label}
    </button>`;
  const isShown = workbench.panes.some((pane) => pane.session.id === id);
  return html`<li class="session ${isShown ? 'shown' : ''}">
    <button
      class="open"
      aria-current=${workbench.focused?.session.id === id}
      @click=${() => workbench.show(id)}
    >
      <span class="name" dir="auto">${titleOf(session)}</span>${activityView(session.activity)}
    </button>
    <button
      class="icon-button"
      popovertarget=${menuId}
      aria-label="Actions for ${titleOf(session)}"
    >
      ${icon('more')}
    </button>
    <div class="menu" id=${menuId} popover>
      ${item('Open in a new pane', () => workbench.split(id))}
      ${item('Rename', () => rename(session, workbench))}
      ${item('Export as Markdown', () => download(workbench.backend.sessions, id, 'markdown'))}
      ${item('Export as JSON', () => download(workbench.backend.sessions, id, 'json'))}
      ${item('Delete', () => remove(session, workbench))}
    </div>
  </li>`;
}

function settings(workbench: Workbench): TemplateResult {
  const { backend, preferences } = workbench;
  const chooseModel = (): void =>
    workbench.attempt(() => backend.chooseModel?.().then(workbench.changed));
  return html`<div class="settings">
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
  const { sessions } = workbench;
  const remark =
    sessions.problem ?? (sessions.search && sessions.items.length === 0 && 'No session matches.');
  return html`<nav
    class="sidebar ${workbench.isDrawerOpen ? 'drawer' : ''}"
    aria-label="Sessions"
    @keydown=${({ key }: KeyboardEvent) => key === 'Escape' && workbench.isDrawerOpen && workbench.setDrawer(false)}
  >
    <header>
      <h1>liveturn</h1>
      ${iconButton('plus', 'New session', () => workbench.attempt(() => workbench.showNew()))}
      ${iconButton('close', 'Close the list', () => workbench.setDrawer(false))}
    </header>
    <input
      type="search"
      placeholder="Search"
      aria-label="Search sessions"
      maxlength="200"
      dir="auto"
      @input=${(event: Event) => sessions.find(valueOf(event))}
    />
    <div class="sessions">
      <ul>
        ${repeat(
          sessions.items,
          ({ id }) => id,
          (session) => sessionRow(session, workbench),
        )}
      </ul>
      <p class="remark" role="status">${remark || nothing}</p>
      ${sessions.hasMore ? html`<button class="button" @click=${() => sessions.load({ more: true })}>Show more</button>` : nothing}
    </div>
    ${settings(workbench)}
  </nav>`;
}
