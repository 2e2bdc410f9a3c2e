import { render } from 'lit';
import { describeError } from '#core';
import { claimEscape } from '#elements';
import '#elements/define';
import type { Backend } from './backend.js';
import type { WorkbenchCommand } from './commands/command.js';
import { builtInCommands } from './commands/index.js';
import { loadPreferences } from './state/preferences.js';
import { Workbench } from './state/workbench.js';
import { appView, failureView } from './views/app.js';

export interface WorkbenchOptions {
  /** Reaches the host, as `daemonBackend` does. The message of what it throws is shown. */
  connect(): Promise<Backend>;
  /** Slash commands to add. One with the name of a built-in command replaces that. */
  readonly commands?: readonly WorkbenchCommand[];
}

/** A tab in the background shows in its title that something in it runs, or needs the user. */
function tabTitle({ focused, sessions, loops }: Workbench): string {
  const activities = [...sessions.items, ...sessions.waiting, ...loops.all].map(
    ({ activity }) => activity,
  );
  const mark = activities.includes('waiting') ? '(!) ' : activities.includes('running') ? '● ' : '';
  const title = focused?.session.state.conversation.info.title;
  return `${mark}${title ? `${title} · ` : ''}liveturn`;
}

function paint(workbench: Workbench): void {
  const { body, documentElement } = document;
  documentElement.dataset.theme = workbench.preferences.theme;
  document.title = tabTitle(workbench);
  render(appView(workbench), body);
  workbench.saveLayout();
  if (workbench.wantsFocus) body.querySelector<HTMLElement>('.focused agent-chat')?.focus();
  else if (workbench.isDrawerOpen && !document.activeElement?.closest('.sidebar, dialog')) {
    body.querySelector<HTMLElement>('.sidebar .close-button')?.focus();
  }
  workbench.wantsFocus = false;
}

/**
 * Escape that nothing has used. From the list or a bar it returns to the focused pane. When nothing
 * has the focus, as after a click on plain text, it is that pane's key.
 */
function onEscape(event: KeyboardEvent, workbench: Workbench): void {
  const { body } = document;
  if ((event.target as Element).closest('.pane') || !claimEscape(event, body)) return;
  const isForPane = event.target === body && !workbench.isDrawerOpen;
  workbench.setDrawer(false);
  const chat = body.querySelector('.focused agent-chat');
  if (isForPane)
    chat?.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape', cancelable: true }));
}

/** Fills the page with the workbench, or with the reason why its host could not be reached. */
export async function mountWorkbench({ connect, commands = [] }: WorkbenchOptions): Promise<void> {
  document.documentElement.dataset.theme = loadPreferences().theme;
  let isPaintDue = false;
  try {
    const workbench: Workbench = new Workbench(
      await connect(),
      [...builtInCommands, ...commands],
      () => {
        if (isPaintDue) return;
        isPaintDue = true;
        queueMicrotask(() => {
          isPaintDue = false;
          if (workbench.focused) paint(workbench);
        });
      },
    );
    // The list is a drawer only on a narrow screen, and an open drawer makes the rest inert.
    matchMedia('(width > 48rem)').addEventListener(
      'change',
      () => workbench.isDrawerOpen && workbench.setDrawer(false),
    );
    await workbench.start();
    document.body.addEventListener('keydown', (event) => onEscape(event, workbench));
  } catch (error) {
    render(failureView(describeError(error).message), document.body);
  }
}
