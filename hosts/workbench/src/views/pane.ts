import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { claimEscape, type SendEvent } from '#elements';
import { commandsFor, runLine } from '../commands/index.js';
import type { Pane } from '../state/pane.js';
import { mostPanes, type Workbench } from '../state/workbench.js';
import { iconButton, options, valueOf } from './controls.js';
import { appRenderers } from './mcp-apps.js';
import { noteView } from './note.js';
import { demoRenderers } from './tip-card.js';

/** The list knows the title of a session that has yet to load. */
export function titleOf({ session }: Pane, { sessions }: Workbench): string {
  const { title = sessions.get(session.id)?.title } = session.state.conversation.info;
  return title || 'Untitled chat';
}

function agentPicker(pane: Pane, workbench: Workbench): unknown {
  const names = workbench.backend.agents.map(({ name }) => name);
  if (names.length < 2) return nothing;
  const choose = (event: Event): void => {
    const info = { agent: valueOf(event) };
    workbench.attempt(() => pane.session.dispatch({ type: 'session.update', info }), pane);
  };
  const { id, state } = pane.session;
  const { agent = workbench.sessions.get(id)?.agent } = state.conversation.info;
  return html`<select slot="tools" class="quiet" aria-label="Agent" @change=${choose}>
    ${options(names, agent)}
  </select>`;
}

export function paneView(pane: Pane, workbench: Workbench): TemplateResult {
  const { info } = pane.session.state.conversation;
  const title = titleOf(pane, workbench);
  const { panes, focused, preferences } = workbench;
  const context = { pane, workbench };

  const dismiss = (): void => {
    pane.show(undefined);
    workbench.focus(pane);
  };
  const onSend = (event: SendEvent): void => {
    // An edit of a message, and a message with files, are for the agent whatever they start with.
    const isMessage = event.replaces !== undefined || !!event.files?.length;
    if (!isMessage && runLine(event.text, context)) event.preventDefault();
    else if (pane.note && !pane.note.isLive) pane.show(undefined);
  };
  // On the way down, because the composer empties its field when it sends.
  const onEnter = {
    capture: true,
    handleEvent(event: KeyboardEvent): void {
      const [field] = event.composedPath();
      const isEmptyComposer = field instanceof HTMLTextAreaElement && field.value === '';
      if (!isEmptyComposer || event.isComposing || !pane.note) return;
      if (event.key === 'Enter' && !event.shiftKey) dismiss();
    },
  };
  // Lit adds this before the chat's own listener, so a note takes the key ahead of Stop.
  const onEscape = (event: KeyboardEvent): void => {
    if (pane.note && claimEscape(event, event.currentTarget as Element)) dismiss();
  };

  return html`<section
    class="pane ${pane === focused ? 'focused' : ''}"
    aria-label="Pane ${panes.indexOf(pane) + 1}: ${title}"
    @keydown=${onEnter}
    @focusin=${() => pane !== focused && workbench.focus(pane, { moveCaret: false })}
    @pointerdown=${() => pane !== focused && workbench.focus(pane, { moveCaret: false })}
  >
    <agent-chat
      drafts="workbench"
      .session=${pane.session}
      .verbose=${pane.verbose}
      .thinking=${preferences.thinking}
      .renderers=${guard([], () => ({ ...demoRenderers, ...appRenderers(workbench.backend.apps) }))}
      .commands=${guard([info.commands], () => commandsFor(context))}
      placeholder="Message, or / for commands"
      @lt-send=${onSend}
      @keydown=${onEscape}
    >
      <div slot="header-start" class="pane-title">
        ${iconButton('menu', 'Sessions', () => workbench.setDrawer(true))}
        <h2 dir="auto" title=${info.workspace ?? nothing}>${title}</h2>
      </div>
      <div slot="header-end" class="pane-actions">
        ${panes.length < mostPanes ? iconButton('split', 'Open another pane', () => workbench.attempt(() => workbench.split())) : nothing}
        ${panes.length > 1 ? iconButton('close', 'Close this pane', () => workbench.close(pane)) : nothing}
      </div>
      ${noteView(pane.note, dismiss)} ${agentPicker(pane, workbench)}
    </agent-chat>
  </section>`;
}
