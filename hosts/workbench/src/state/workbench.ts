import { describeError } from '#core';
import { SessionIndex } from '#hub';
import type { Backend } from '../backend.js';
import type { WorkbenchCommand } from '../commands/command.js';
import { Loops } from './loops.js';
import { Pane } from './pane.js';
import { loadPreferences, savePreferences, type Preferences } from './preferences.js';
import { load, save } from './saved.js';

export const mostPanes = 4;

/** All that the page shows besides conversations. Views draw it, and commands change it. */
export class Workbench {
  readonly backend: Backend;
  /** Each name once, in lower case. Of two commands with one name, the later counts. */
  readonly commands: readonly WorkbenchCommand[];
  readonly sessions: SessionIndex;
  readonly loops: Loops;
  readonly changed: () => void;
  panes: readonly Pane[] = [];
  preferences = loadPreferences();
  /** On a narrow screen, whether the session list covers the page. */
  isDrawerOpen = false;
  /** The focused pane should get the caret at the next paint. */
  wantsFocus = false;
  #focused: Pane | undefined;

  constructor(backend: Backend, commands: readonly WorkbenchCommand[], onChange: () => void) {
    this.backend = backend;
    const named = commands.map((command) => ({
      ...command,
      name: command.name.replace(/^\//, '').toLowerCase(),
    }));
    this.commands = [...new Map(named.map((command) => [command.name, command])).values()];
    this.changed = onChange;
    this.sessions = new SessionIndex(backend.sessions, { loops: false }, onChange);
    this.loops = new Loops(backend.sessions, onChange);
    backend.sessions.changes.subscribe((change) => {
      const pane = change.type === 'removed' && this.#paneOf(change.id);
      if (pane) this.attempt(() => this.#vacate(pane));
    });
  }

  get focused(): Pane | undefined {
    return this.#focused;
  }

  /** Opens the panes that this tab had, or else the latest session, or else a new one. */
  async start(): Promise<void> {
    await Promise.all([this.sessions.load(), this.loops.load()]);
    const { items, hasMore, problem } = this.sessions;
    if (problem) throw new Error(problem);
    const saved = load('sessionStorage', 'panes');
    const layout: { id: string; verbose?: boolean }[] = Array.isArray(saved) ? saved : [];
    for (const { id, verbose } of layout.slice(0, mostPanes)) {
      if (hasMore || items.some((session) => session.id === id)) this.#add(id, verbose);
    }
    if (this.panes.length === 0)
      this.#add(items[0]?.id ?? (await this.backend.sessions.create()).id);
    this.focus(this.panes[0] as Pane);
  }

  saveLayout(): void {
    save(
      'sessionStorage',
      'panes',
      this.panes.map(({ session, verbose }) => ({ id: session.id, verbose })),
    );
  }

  /** Runs something that the user asked for, and tells them if it fails. */
  attempt(action: () => unknown, pane = this.#focused): void {
    Promise.resolve()
      .then(action)
      .catch((error: unknown) =>
        pane?.show({ title: describeError(error).message, isError: true }),
      );
  }

  focus(pane: Pane, { moveCaret = true } = {}): void {
    this.#focused = pane;
    this.wantsFocus ||= moveCaret;
    this.isDrawerOpen &&= !moveCaret;
    this.changed();
  }

  setDrawer(isOpen: boolean): void {
    this.isDrawerOpen = isOpen;
    this.wantsFocus = !isOpen;
    this.changed();
  }

  prefer(changes: Partial<Preferences>): void {
    this.preferences = { ...this.preferences, ...changes };
    savePreferences(this.preferences);
    this.changed();
  }

  /** Shows a session in a pane, unless another shows it already. */
  show(id: string, pane = this.#focused, { moveCaret = true } = {}): void {
    const showing = this.#paneOf(id);
    if (showing || !pane) return this.focus(showing ?? this.#add(id), { moveCaret });
    const next = new Pane(this.backend.sessions, id, pane.verbose, this.changed);
    this.panes = this.panes.map((other) => (other === pane ? next : other));
    pane.close();
    this.focus(next, { moveCaret });
  }

  /** A session with nothing in it: the pane's own, or else a new one. */
  async blankId(pane = this.#focused): Promise<string> {
    return pane?.isEmpty ? pane.session.id : (await this.backend.sessions.create()).id;
  }

  async showNew(pane = this.#focused): Promise<void> {
    const id = await this.blankId(pane);
    this.show(id, pane && this.panes.includes(pane) ? pane : this.#focused);
  }

  /** Adds a pane, with a new session unless one is named. */
  async split(id?: string): Promise<void> {
    const showing = id !== undefined && this.#paneOf(id);
    if (showing) return this.focus(showing);
    if (this.panes.length >= mostPanes) throw new Error(`There can be at most ${mostPanes} panes.`);
    this.focus(this.#add(id ?? (await this.backend.sessions.create()).id));
  }

  /** Its session stays, and a run in it goes on. */
  close(pane: Pane): void {
    const index = this.panes.indexOf(pane);
    const neighbour = this.panes[index - 1] ?? this.panes[index + 1];
    if (!neighbour) throw new Error('This is the only pane.');
    this.panes = this.panes.filter((other) => other !== pane);
    pane.close();
    this.focus(neighbour);
  }

  async rename(id: string, title: string): Promise<void> {
    const host = this.backend.sessions.open(id);
    await host.dispatch({ type: 'session.update', info: { title } }).finally(() => host.close());
  }

  #paneOf(id: string): Pane | undefined {
    return this.panes.find(({ session }) => session.id === id);
  }

  #add(id: string, verbose = false): Pane {
    const pane = new Pane(this.backend.sessions, id, verbose, this.changed);
    this.panes = [...this.panes, pane];
    return pane;
  }

  async #vacate(pane: Pane): Promise<void> {
    if (this.panes.length > 1) return this.close(pane);
    const next = this.sessions.items.find(({ id }) => id !== pane.session.id);
    this.show(next?.id ?? (await this.backend.sessions.create()).id, pane);
  }
}
