// The many chats of an `agent-chat` that has a directory: which one is open, and the list beside
// it. A chat without history never loads this.
import { html, nothing } from 'lit';
import { Subscription } from 'rxjs';
import {
  createSession,
  describeError,
  type LiveSession,
  type Session,
  type SessionDirectory,
  type SessionSummary,
} from '#core';
import { httpRunner } from '#transports';
import '../session-list/define.js';
import '../session-list/list-view.define.js';
import { recall, remember } from '../../browser-storage.js';
import { iconButton } from '../../controls/buttons.js';
import { icon, paths } from '../../controls/icons.js';
import { isTouchOnly } from '../../controls/keys.js';
import { SessionEvent } from '../../events.js';
import { historyStrings } from '../../i18n/history.js';
import { chatStrings } from '../../i18n/chat.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { dropDraft } from '../prompt-composer/draft-store.js';
import { listPaths } from '../session-list/icons.js';
import type { AgentChat } from './agent-chat.js';
import { historyStyles } from './history.styles.js';

export interface HistorySource {
  readonly address: string | undefined;
  /** The `history` attribute. */
  readonly name: string | undefined;
  /** The application's own, which wins over the address. */
  readonly directory: SessionDirectory | undefined;
}

/** What a tab remembers across a reload. */
interface Place {
  readonly current?: string;
  /** The last new chat, while nothing has been sent in it. "New chat" returns to it and its draft. */
  readonly blank?: string;
}

/** These last as long as the page, so that a run outlives a route that does not show the chat. */
const inBrowser = new Map<string, SessionDirectory>();

/** What a directory that the chat made for itself does with each session that is opened. */
const onOpen = new WeakMap<SessionDirectory, (session: Session, chat: AgentChat) => void>();

/** The directory that `history` stands for, and what to do when the chat is finished with it. */
export async function directoryFor(source: HistorySource): Promise<[SessionDirectory, () => void]> {
  const { address = '', name, directory } = source;
  if (directory) return [directory, () => undefined];
  if (/^wss?:/i.test(address)) {
    const { daemonDirectory, keepUnsentOf } = await import('./daemon-source.js');
    const client = daemonDirectory(address);
    onOpen.set(client, (session, chat) => keepUnsentOf(session, session.id, chat));
    return [client, () => client.close()];
  }
  const [{ createDirectory }, { browserArchive }] = await Promise.all([
    import('#hub/history/directory.js'),
    import('#hub/history/browser-archive.js'),
  ]);
  const key = JSON.stringify([name, address]);
  const made =
    inBrowser.get(key) ??
    createDirectory({ runner: httpRunner(address), archive: browserArchive(name || undefined) });
  inBrowser.set(key, made);
  return [made, () => undefined];
}

const isBusy = ({ state }: Session): boolean =>
  state.connection !== 'closed' && (!!state.conversation.run || state.unsent.length > 0);

export class ChatHistory {
  /** Settles once the current chat has a session, or cannot have one. */
  opening: Promise<void> | undefined;
  /** Why no chat could be opened. */
  problem: string | undefined;
  /** In a narrow chat, the list covers the conversation. */
  isDrawerOpen = false;
  /** What its drafts are kept under. */
  readonly name: string;

  readonly #host: AgentChat;
  readonly #directory: SessionDirectory;
  readonly #show: (session: Session | undefined) => void;
  readonly #strings: StringsController;
  readonly #placeKey: string;
  /** The current one, and those left during a run, which may yet call the page's tools. */
  readonly #sessions = new Map<string, LiveSession>();
  readonly #cleanUp = new Subscription();
  #id: string | undefined;
  #blank: string | undefined;
  /** The `sessionId` that was set from here, and not by the application. */
  #chosen: string | undefined;
  #latest: object | undefined;

  constructor(
    host: AgentChat,
    directory: SessionDirectory,
    show: (session: Session | undefined) => void,
  ) {
    this.#host = host;
    this.#directory = directory;
    this.#show = show;
    this.#strings = new StringsController(host, historyStrings, chatStrings);
    const { name } = directory as { name?: string };
    this.name = (typeof host.history === 'string' && host.history) || name || 'default';
    this.#placeKey = `chat:${JSON.stringify([this.name, host.id])}`;

    const root = host.renderRoot as ShadowRoot;
    const sheet = historyStyles.styleSheet as CSSStyleSheet;
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
    // The button of the drawer is hidden where the list has room of its own.
    const resizes = new ResizeObserver(() => {
      const isWide = !root.querySelector<HTMLElement>('.show-chats')?.offsetParent;
      if (isWide && this.isDrawerOpen) void this.#setDrawer(false);
    });
    resizes.observe(host);
    this.#cleanUp.add(() => resizes.disconnect());
    this.#cleanUp.add(
      directory.changes.subscribe((change) => {
        if (change.type !== 'removed') return;
        dropDraft(host.drafts ?? this.name, change.id);
        if (change.id === this.#blank) this.#setBlank(undefined);
      }),
    );

    const { current, blank } = (recall('sessionStorage', this.#placeKey) ?? {}) as Place;
    this.#blank = typeof blank === 'string' ? blank : undefined;
    if (!host.sessionId && typeof current === 'string') host.sessionId = this.#chosen = current;
    this.opening = this.#open(host.sessionId || undefined);
  }

  /** Opens the chat that `sessionId` names, if that has changed. Without one, it starts a new chat. */
  follow(): void {
    const id = this.#host.sessionId || undefined;
    if (id !== this.#id) this.opening = this.#open(id);
  }

  close(): void {
    const host = this.#host;
    this.#latest = undefined;
    this.#cleanUp.unsubscribe();
    this.#strings.hostDisconnected();
    host.removeController(this.#strings);
    for (const session of this.#sessions.values()) session.close();
    // It means nothing in another directory.
    if (host.sessionId === this.#chosen) host.sessionId = undefined;
  }

  renderList(): unknown {
    const close = (): void => void this.#setDrawer(false);
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || event.defaultPrevented || !this.isDrawerOpen) return;
      event.preventDefault();
      close();
    };
    return html`<div class="scrim" @click=${close}></div>
      <session-list
        part="list"
        exportparts="new,search,day,row,current,menu"
        .directory=${this.#directory}
        .sessionId=${this.#id}
        .drafts=${this.#host.drafts ?? this.name}
        .newSession=${this.#startNew}
        .filter=${this.#isListed}
        @lt-session=${this.#onChoice}
        @keydown=${onKey}
      >
        <span slot="header-end" class="narrow mirrored">
          ${iconButton(paths.back, this.#strings.text('chatsClose'), close)}
        </span>
      </session-list>`;
  }

  renderStart(): unknown {
    const label = this.#strings.text('chats');
    return html`<button
      class="icon-button narrow show-chats mirrored"
      part="action"
      aria-label=${label}
      title=${label}
      aria-expanded=${this.isDrawerOpen}
      @click=${() => this.#setDrawer(true)}
    >
      ${icon(listPaths.menu)}
    </button>`;
  }

  renderEnd(): unknown {
    if (this.isDrawerOpen) return nothing;
    const startNew = (): void => {
      this.#focusComposer();
      // The chat shows why, if it fails.
      this.#startNew().catch(() => undefined);
    };
    return html`<span class="narrow">
      ${iconButton(listPaths.compose, this.#strings.text('newChat'), startNew)}
    </span>`;
  }

  async #open(wanted: string | undefined, exists = false): Promise<void> {
    const host = this.#host;
    const attempt = (this.#latest = {});
    const left = this.#sessions.get(this.#id ?? '');
    host.sessionId = this.#id = wanted;
    this.problem = undefined;
    if (left) host.paused = false;
    this.#show(undefined);
    try {
      const id = wanted ?? (await this.#newId());
      // A daemon opens only what it has. Why it could not make it shows when it is opened.
      if (wanted && !exists && !this.#sessions.has(id))
        await this.#directory.create({ id }).catch(() => undefined);
      if (attempt !== this.#latest) return;
      if (!wanted) host.sessionId = this.#id = this.#chosen = id;
      this.#show(this.#sessionFor(id));
      this.#setBlank(this.#blank);
    } catch (error) {
      if (attempt === this.#latest) this.problem = describeError(error).message;
    } finally {
      if (left) this.#closeIfLeft(left);
    }
    host.requestUpdate();
    await host.updateComplete;
  }

  #sessionFor(id: string): Session {
    const known = this.#sessions.get(id);
    if (known && known.state.connection !== 'closed') return known;
    known?.close();
    const session = createSession({ id, host: this.#directory.open(id), tools: this.#host.tools });
    this.#sessions.set(id, session);
    onOpen.get(this.#directory)?.(session, this.#host);
    session.subscribe(({ conversation, unsent }) => {
      const isUsed = conversation.messages.length + unsent.length > 0;
      if (isUsed && id === this.#blank) this.#setBlank(undefined);
      this.#closeIfLeft(session);
    });
    return session;
  }

  #closeIfLeft(session: Session): void {
    const { id } = session;
    if (id === this.#id || isBusy(session) || this.#sessions.get(id) !== session) return;
    this.#sessions.delete(id);
    session.close();
  }

  #setBlank(blank: string | undefined): void {
    this.#blank = blank;
    remember('sessionStorage', this.#placeKey, { current: this.#id, blank } satisfies Place);
  }

  async #newId(): Promise<string> {
    const directory = this.#directory;
    // Another tab may have used the blank chat, or deleted it.
    const blank =
      this.#blank && (await directory.create({ id: this.#blank }).catch(() => undefined));
    const { id } = blank && blank.title === undefined ? blank : await directory.create();
    this.#setBlank(id);
    return id;
  }

  /** It leaves the current chat at once, so that what the user types next goes to the new one. */
  readonly #startNew = async (): Promise<string> => {
    const isThere = this.#id === this.#blank && !this.problem && !this.#host.session?.state.problem;
    await (isThere ? this.opening : (this.opening = this.#open(undefined)));
    if (!this.#id) throw new Error(this.problem);
    if (!isThere) this.#host.dispatchEvent(new SessionEvent(this.#id));
    return this.#id;
  };

  /** A daemon stores a chat before its first prompt, and titles it at that prompt. */
  readonly #isListed = ({ title, activity }: SessionSummary): boolean =>
    title !== undefined || activity !== 'idle' || !('request' in this.#directory);

  readonly #onChoice = (event: SessionEvent): void => {
    const { id, followsDeletion } = event;
    // It is passed on once `sessionId` agrees with it.
    event.stopPropagation();
    if (!followsDeletion) void this.#setDrawer(false).then(() => this.#focusComposer());
    if (id === this.#id) return;
    this.opening = this.#open((this.#chosen = id), true);
    this.#host.dispatchEvent(new SessionEvent(id, followsDeletion));
  };

  #focusComposer(): void {
    if (!isTouchOnly()) this.#host.focus();
  }

  async #setDrawer(isOpen: boolean): Promise<void> {
    if (isOpen === this.isDrawerOpen) return;
    const host = this.#host;
    this.isDrawerOpen = isOpen;
    host.requestUpdate();
    await host.updateComplete;
    host.renderRoot.querySelector<HTMLElement>(isOpen ? 'session-list' : '.show-chats')?.focus();
  }
}
