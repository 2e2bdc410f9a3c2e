// Draws a `session-list`, and moves the focus in it.
import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { SessionSummary } from '#core';
import { iconButton, textButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { hasModifier, isComposing } from '../../controls/keys.js';
import { historyStrings } from '../../i18n/history.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { isPinned, nameOf, type Day, type Row } from './days.js';
import { listPaths } from './icons.js';
import { listViewStyles } from './list-view.styles.js';
import { Listing } from './listing.js';
import { RowMenu, steps, type MenuItem } from './row-menu.js';
import type { SessionList } from './session-list.js';

/** Lines drawn beyond each end of the view, so that a quick scroll shows no gap. */
const margin = 12;
/** However tall the page lets the list grow, it draws no more lines than this. */
const mostLines = 200;
const searchDelayMs = 150;

const states = new WeakMap<SessionList, CustomStateSet>();

export class ListView extends InnerElement {
  static override styles = [controlStyles, listViewStyles];

  @property({ attribute: false }) list!: SessionList;

  @state() private firstLine = 0;
  @state() private lastLine = 40;
  /** The row that Tab reaches. It stays drawn when it is scrolled away, to keep the focus. */
  @state() private activeId: string | undefined;
  @state() private renamingId: string | undefined;

  readonly #strings = new StringsController(this, historyStrings, chatStrings);
  readonly #menu = new RowMenu(this);
  #listing: Listing | undefined;
  #resizes: ResizeObserver | undefined;
  #searchTimer: ReturnType<typeof setTimeout> | undefined;
  #hadFocusInRows = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes?.disconnect();
    this.#resizes = undefined;
    // An element that is only being moved is back by then.
    queueMicrotask(() => this.requestUpdate());
  }

  get #scroller(): HTMLElement {
    return this.querySelector('.scroller') as HTMLElement;
  }

  get #search(): HTMLInputElement {
    return this.querySelector('[type=search]') as HTMLInputElement;
  }

  get #rows(): readonly Row[] {
    return this.#listing?.rows ?? [];
  }

  get #active(): Row | undefined {
    const rows = this.#rows;
    const rowOf = (id?: string): Row | undefined => rows.find(({ session }) => session.id === id);
    return rowOf(this.activeId) ?? rowOf(this.list.sessionId) ?? rows[0];
  }

  protected override willUpdate(): void {
    this.#hadFocusInRows = !!this.querySelector('li:focus-within');
    const directory = this.isConnected ? this.list.directory : undefined;
    if (directory === this.#listing?.directory) return;
    this.#listing?.close();
    this.#listing =
      directory && new Listing(this.list, directory, this.#strings, () => this.requestUpdate());
    this.activeId = this.renamingId = this.#menu.session = undefined;
    if (this.hasUpdated) this.#search.value = '';
  }

  protected override render(): unknown {
    const strings = this.#strings;
    const lines = (this.#rows.at(-1)?.line ?? -1) + 1;
    return html`<div
      class="list"
      role="group"
      aria-label=${strings.text('chats')}
      @keydown=${this.#onUndoKey}
    >
      <div class="top">
        <button class="new" part="new" @click=${this.#startNew}>
          ${icon(listPaths.compose)}${strings.text('newChat')}
        </button>
        <slot name="header-end"></slot>
      </div>
      <label class="search">
        ${icon(paths.search)}
        <input
          part="search"
          type="search"
          maxlength="200"
          autocomplete="off"
          placeholder=${strings.text('searchChats')}
          aria-label=${strings.text('searchChats')}
          @input=${this.#findSoon}
          @keydown=${this.#onSearchKey}
        />
      </label>
      <div class="scroller" @scroll=${this.#measure}>
        <div class="lines" .style=${`--_lines: ${lines}`}>${this.#renderDays()}</div>
        <div role="status">${this.#renderState()}</div>
      </div>
      <div role="alert">${this.#renderFailure()}</div>
      <div role="status">${this.#renderUndo()}</div>
      ${this.#menu.render((session) => this.#menuItemsFor(session))}
    </div>`;
  }

  protected override firstUpdated(): void {
    this.list.addController({ hostUpdated: () => this.requestUpdate() });
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    if (!this.#resizes) {
      this.#resizes = new ResizeObserver(() => requestAnimationFrame(this.#measure));
      this.#resizes.observe(this.#scroller);
    }
    // A row loses the focus when it moves up the list, and takes it along when it goes.
    if (this.#hadFocusInRows && !this.list.matches(':focus-within')) this.#focusActive();
    this.#markWaiting();
    const index = this.#listing?.index;
    const isNearEnd = (this.#rows.at(-1)?.line ?? 0) < this.lastLine + margin;
    if (isNearEnd && index?.hasMore && !index.isLoading && !index.problem)
      void index.load({ more: true });
  }

  #renderDays(): unknown {
    const active = this.#active;
    const days = new Map<Day, Row[]>();
    for (const row of this.#rows) {
      if (row !== active && (row.line < this.firstLine || row.line > this.lastLine)) continue;
      days.set(row.day, [...(days.get(row.day) ?? []), row]);
    }
    return repeat(
      days,
      ([day]) => day.start,
      ([day, rows]) =>
        html`<div class="day" part="day" id="day${day.start}" .style=${`--_line: ${day.line}`}>
            ${isPinned(day) ? this.#strings.text('chatWaiting') : nameOf(day, this.#strings.locale)}
          </div>
          <ul aria-labelledby="day${day.start}">
            ${repeat(
              rows,
              ({ session }) => session.id,
              (row) => this.#renderRow(row, row === active),
            )}
          </ul>`,
    );
  }

  #renderRow({ session, day, line }: Row, isActive: boolean): TemplateResult {
    const { id, activity } = session;
    const title = this.#listing?.titleOf(session) ?? '';
    const isCurrent = id === this.list.sessionId;
    const tabIndex = isActive ? 0 : -1;
    const mark = activity === 'waiting' ? 'chatWaiting' : activity === 'running' && 'chatRunning';
    const buttons = html`<button
        class="open"
        tabindex=${tabIndex}
        title=${title}
        aria-current=${isCurrent}
        aria-keyshortcuts="F2 Delete"
        @click=${() => this.#listing?.choose(id)}
      >
        <span class="ellipsis" dir="auto">${title}</span>
        ${mark ? html`<span class="mark ${activity}">${this.#strings.text(mark)}</span>` : nothing}
      </button>
      <button
        class="icon-button more"
        tabindex=${tabIndex}
        aria-label=${this.#strings.text('chatActions', { title })}
        aria-expanded=${this.#menu.session?.id === id}
        @pointerdown=${this.#menu.notePress}
        @click=${(event: Event) => this.#menu.toggle(session, event.currentTarget as HTMLElement)}
      >
        ${icon(paths.dots)}
      </button>`;
    return html`<li
      class=${this.list.shown.includes(id) ? 'shown' : ''}
      part=${isCurrent ? 'row current' : 'row'}
      aria-posinset=${line - day.line}
      aria-setsize=${day.size}
      .style=${`--_line: ${line}`}
      @focusin=${() => (this.activeId = id)}
      @keydown=${(event: KeyboardEvent) => this.#onRowKey(event, session)}
    >
      ${id === this.renamingId ? this.#renderRenaming(session) : buttons}
    </li>`;
  }

  #renderRenaming(session: SessionSummary): TemplateResult {
    const listing = this.#listing;
    const finish = ({ value }: HTMLInputElement, isLeaving: boolean): void => {
      if (this.renamingId !== session.id) return;
      const title = value.trim().replace(/\s+/g, ' ');
      const fault = listing?.faultIn(title);
      if (fault) listing?.fail(fault);
      else void listing?.rename(session, title);
      if (!fault || isLeaving) this.renamingId = undefined;
    };
    const onKey = (event: KeyboardEvent): void => {
      if (isComposing(event) || !['Enter', 'Escape'].includes(event.key)) return;
      event.preventDefault();
      if (event.key === 'Enter') return finish(event.target as HTMLInputElement, false);
      this.renamingId = undefined;
      listing?.fail(undefined);
    };
    return html`<input
      class="rename"
      dir="auto"
      autocomplete="off"
      aria-label=${this.#strings.text('chatTitle')}
      aria-invalid=${!!listing?.failure}
      .value=${session.title ?? ''}
      @keydown=${onKey}
      @input=${() => listing?.fail(undefined)}
      @blur=${({ target }: Event) => finish(target as HTMLInputElement, true)}
    />`;
  }

  /** What shows beneath the rows, or in their place. */
  #renderState(): unknown {
    const strings = this.#strings;
    const { index } = this.#listing ?? {};
    const isEmpty = this.#rows.every(({ day }) => isPinned(day));
    const say = (path: string, title: string, hint: string, action: unknown = nothing): unknown =>
      html`<div class="state">
        ${icon(path)}<strong>${title}</strong><span>${hint}</span>${action}
      </div>`;
    if (index?.problem && !index.isLoading) {
      const retry = (): void => {
        void index.load({ more: index.hasMore });
        this.#search.focus();
        this.requestUpdate();
      };
      const action = textButton(strings.text('retry'), retry);
      return say(paths.alert, strings.text('chatsFailed'), index.problem, action);
    }
    if (!index || index.hasMore || (isEmpty && index.isLoading)) {
      return html`<div class="loading">
        <span class="visually-hidden">${strings.text('chatsLoading')}</span><i></i><i></i><i></i>
      </div>`;
    }
    if (!isEmpty) return nothing;
    const { search } = index;
    return search
      ? say(
          paths.search,
          strings.text('chatsNoMatch'),
          strings.text('chatsNoMatchHint', { search }),
        )
      : say(listPaths.chat, strings.text('chatsEmpty'), strings.text('chatsEmptyHint'));
  }

  #renderFailure(): unknown {
    const listing = this.#listing;
    if (!listing?.failure) return nothing;
    const { text, retry } = listing.failure;
    const dismiss = (): void => {
      listing.fail(undefined);
      this.#focusActive();
    };
    return html`<div class="toast failed">
      <span>${text}</span>
      ${retry ? html`<button class="act" @click=${() => (dismiss(), retry())}>${this.#strings.text('retry')}</button>` : nothing}
      ${iconButton(paths.cross, this.#strings.text('chatsDismiss'), dismiss)}
    </div>`;
  }

  #renderUndo(): unknown {
    const listing = this.#listing;
    const session = listing?.deletions.undoable;
    if (!session) return nothing;
    const title = listing.titleOf(session);
    return html`<div class="toast">
      <span class="ellipsis">${this.#strings.text('chatDeleted', { title })}</span>
      <button class="act" aria-keyshortcuts="Control+Z Meta+Z" @click=${this.#undo}>
        ${this.#strings.text('chatUndo')}
      </button>
    </div>`;
  }

  #menuItemsFor(session: SessionSummary): MenuItem[] {
    const item = (label: string, action: () => unknown, isDanger = false): MenuItem => ({
      label,
      isDanger,
      run: () => void this.#listing?.attempt(action),
    });
    return [
      item(this.#strings.text('chatRename'), () => this.#beginRenaming(session)),
      ...this.list.actions.map((action) => item(action.label, () => action.run(session))),
      item(this.#strings.text('chatDelete'), () => this.#delete(session), true),
    ];
  }

  #markWaiting(): void {
    const { list } = this;
    const own = states.get(list) ?? list.attachInternals().states;
    states.set(list, own);
    const isWaiting = this.#rows.some(
      ({ session }) => session.activity === 'waiting' && session.id !== list.sessionId,
    );
    own[isWaiting ? 'add' : 'delete']('waiting');
  }

  readonly #measure = (): void => {
    const { scrollTop, clientHeight } = this.#scroller;
    const lineHeight = this.querySelector<HTMLElement>('.day')?.offsetHeight || 34;
    const inView = Math.min(mostLines, Math.ceil(clientHeight / lineHeight));
    this.firstLine = Math.floor(scrollTop / lineHeight) - margin;
    this.lastLine = this.firstLine + inView + 2 * margin;
  };

  #focusActive(): void {
    const open = this.querySelector<HTMLElement>('.rename, .open[tabindex="0"]');
    (open ?? this.list).focus({ preventScroll: true });
  }

  async #moveTo(session: SessionSummary | undefined): Promise<void> {
    this.activeId = session?.id;
    await this.updateComplete;
    this.#focusActive();
    this.querySelector('li:focus-within')?.scrollIntoView({ block: 'nearest' });
  }

  readonly #startNew = (): void => {
    this.#search.value = '';
    this.#find();
    void this.#listing?.startNew();
  };

  readonly #findSoon = (): void => {
    clearTimeout(this.#searchTimer);
    this.#searchTimer = setTimeout(() => this.#find(), searchDelayMs);
  };

  #find(): void {
    const search = this.#search.value.trim();
    const index = this.#listing?.index;
    if (index && search !== index.search)
      void index.find(search).then(() => this.#scroller.scrollTo(0, 0));
  }

  async #beginRenaming(session: SessionSummary): Promise<void> {
    this.renamingId = session.id;
    await this.#moveTo(session);
    this.querySelector<HTMLInputElement>('.rename')?.select();
  }

  #delete(session: SessionSummary): void {
    const rows = this.#rows;
    const at = rows.findIndex((row) => row.session.id === session.id);
    const next = (rows[at + 1] ?? rows[at - 1])?.session;
    this.#listing?.delete(session, next);
    void this.#moveTo(next);
  }

  readonly #undo = (): void => {
    const session = this.#listing?.deletions.undoable;
    this.#listing?.undo();
    void this.#moveTo(session);
  };

  #onRowKey(event: KeyboardEvent, session: SessionSummary): void {
    if (event.target instanceof HTMLInputElement || hasModifier(event)) return;
    const step = steps[event.key];
    if (step) {
      const rows = this.#rows;
      const at = rows.findIndex((row) => row.session.id === session.id) + step;
      if (at === -1 && step === -1) this.#search.focus();
      else void this.#moveTo(rows[Math.max(0, Math.min(at, rows.length - 1))]?.session);
    } else if (event.key === 'F2') void this.#beginRenaming(session);
    // Held down, the key would empty the list, and only the last deletion can be undone.
    else if (event.key === 'Delete' && !event.repeat) this.#delete(session);
    else return;
    event.preventDefault();
  }

  readonly #onSearchKey = (event: KeyboardEvent): void => {
    const first = this.#rows.find(({ day }) => !isPinned(day)) ?? this.#rows[0];
    if (isComposing(event)) return;
    if (event.key === 'ArrowDown' && first) void this.#moveTo(first.session);
    else if (event.key === 'Escape' && this.#search.value) this.#search.value = '';
    else return;
    this.#find();
    event.preventDefault();
  };

  readonly #onUndoKey = (event: KeyboardEvent): void => {
    const isUndo = event.key === 'z' && (event.ctrlKey || event.metaKey);
    if (!isUndo || event.target instanceof HTMLInputElement || !this.#listing?.deletions.undoable)
      return;
    event.preventDefault();
    this.#undo();
  };
}
