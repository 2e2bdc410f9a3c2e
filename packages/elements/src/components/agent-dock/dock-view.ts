// Draws the panel of an `agent-dock`: a native dialog, modal only where it covers the page.
import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { isWorking } from '../../controllers/run-state.js';
import { icon, paths } from '../../controls/icons.js';
import { claimEscape, isTouchOnly } from '../../controls/keys.js';
import { DisclosureEvent, StopEvent } from '../../events.js';
import { historyStrings } from '../../i18n/history.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import { loadDefinition } from '../../load-late.js';
import type { AgentDock } from './agent-dock.js';
import { dockViewStyles } from './dock-view.styles.js';
import { News, type Chat } from './news.js';
import { Resizer } from './resizer.js';

const phone = '(width < 40rem), (height < 30rem) and (pointer: coarse)';
const importChat = (): Promise<unknown> => import('../../define.js');

function focusedElement(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

export class DockView extends InnerElement {
  static override styles = [dockViewStyles];

  /** The page began with the dock open, so the focus stays where it is. */
  @property({ attribute: false }) beganOpen = false;

  @state() private chat: Chat | undefined;

  readonly #strings = new StringsController(this, historyStrings);
  readonly #resizer = new Resizer(this);
  #connection: AbortController | undefined;
  #news: News | undefined;
  #loadingFor: Chat | undefined;
  #wasOpen: boolean | undefined;
  #opener: Element | null = null;
  /** The page's own margin, while a sidebar has taken its place. */
  #pageMargin: string | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = (this.#connection = new AbortController());
    const update = (): void => this.requestUpdate();
    addEventListener('resize', update, { signal });
    for (const type of ['resize', 'scroll'])
      visualViewport?.addEventListener(type, update, { signal });
    this.dock.renderRoot.addEventListener('keydown', this.#onKey as EventListener, { signal });
    const children = new MutationObserver(update);
    children.observe(this.dock, { childList: true, subtree: true, attributeFilter: ['variant'] });
    const controller = { hostUpdated: update };
    this.dock.addController(controller);
    signal.onabort = (): void => {
      children.disconnect();
      this.dock.removeController(controller);
    };
    update();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#connection?.abort();
    this.#follow(undefined);
    this.#narrowPage(undefined);
  }

  private get dock(): AgentDock {
    return (this.getRootNode() as ShadowRoot).host as AgentDock;
  }

  get #panel(): HTMLDialogElement {
    return this.querySelector('dialog') as HTMLDialogElement;
  }

  get #layout(): 'popup' | 'sidebar' | 'full' {
    if (matchMedia(phone).matches) return 'full';
    return this.dock.mode === 'sidebar' ? 'sidebar' : 'popup';
  }

  protected override willUpdate(): void {
    this.chat = this.dock.querySelector<Chat>('agent-chat, agent-session') ?? undefined;
    if (this.dock.open) this.dock.unread = false;
  }

  protected override render(): unknown {
    const strings = this.#strings;
    const { label = strings.text('dockLabel') } = this.dock;
    const layout = this.#layout;
    // An agent-chat has a header already, and leaves room at its end.
    const hasHeader = this.chat?.localName === 'agent-chat' && this.chat.parentNode === this.dock;
    // The on-screen keyboard covers the window without making it smaller.
    const { height = innerHeight, offsetTop = 0, scale = 1 } = visualViewport ?? {};
    const visible = scale > 1.01 ? '' : `--_height: ${height}px; --_top: ${offsetTop}px`;
    return html`<div class=${layout}>
      <dialog
        class=${hasHeader ? `bare ${this.chat?.getAttribute('variant') === 'assistant' ? 'assistant' : ''}` : ''}
        part="panel"
        tabindex="-1"
        autofocus
        aria-label=${label}
        .style=${`--_width: ${this.#resizer.width}px; ${visible}`}
        @close=${() => this.#panel.open || this.#toggle(false)}
      >
        <div class="bar">${hasHeader ? nothing : label}</div>
        <div class="body">
          <slot></slot>
          ${this.chat?.matches(':not(:defined)') ? html`<span class="spinner" role="img" aria-label=${strings.text('dockLoading')}>${icon(paths.arc)}</span>` : nothing}
        </div>
        <button
          class="close"
          part="close"
          aria-label=${strings.text('dockClose')}
          title=${strings.text('dockClose')}
          @click=${() => this.#toggle(false)}
        >
          ${icon(paths.cross)}
        </button>
        ${layout === 'sidebar' ? this.#resizer.render(strings.text('dockResize')) : nothing}
      </dialog>
    </div>`;
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    const { chat } = this;
    const { open } = this.dock;
    const isDefined = !!chat?.matches(':defined');
    this.#follow(isDefined ? chat : undefined);
    if (chat && !isDefined && chat !== this.#loadingFor && open) void this.#load(chat);
    this.#narrowPage(open && this.#layout === 'sidebar' ? this.#resizer.width : undefined);
    if (open) this.#show();
    else if (this.#panel.open || this.#wasOpen) this.#hide();
    this.#wasOpen = open;
  }

  async #load(chat: Chat): Promise<void> {
    this.#loadingFor = chat;
    void loadDefinition(chat, importChat);
    await customElements.whenDefined(chat.localName);
    this.requestUpdate();
    if (focusedElement() === this.#panel) this.#focusChat();
  }

  #show(): void {
    const panel = this.#panel;
    const isModal = this.#layout === 'full';
    if (panel.open && panel.matches(':modal') === isModal) return;
    const focused = focusedElement();
    const isOpening = !(this.#wasOpen ?? this.beganOpen);
    if (isOpening) this.#opener = focused;
    panel.close();
    if (isModal) panel.showModal();
    // `show` would take the focus from a page that only begins with its dock open.
    else panel.open = true;
    if (isOpening) this.#focusChat();
    else if (focused !== focusedElement()) (focused as HTMLElement | null)?.focus();
  }

  #hide(): void {
    const hadFocus = this.dock.matches(':focus-within') || focusedElement() === document.body;
    this.#panel.close();
    const opener = this.#opener;
    const canReturn =
      opener instanceof HTMLElement && opener !== document.body && opener.checkVisibility();
    if (hadFocus) (canReturn ? opener : this.dock.renderRoot.querySelector('button'))?.focus();
  }

  /** On a touch screen the keyboard would cover what the user came to read. */
  #focusChat(): void {
    this.#panel.focus();
    if (isTouchOnly()) return;
    const { chat } = this;
    (chat?.querySelector('prompt-composer') ?? chat)?.focus();
  }

  #toggle(open: boolean): void {
    if (open === this.dock.open) return;
    this.dock.open = open;
    this.dock.dispatchEvent(new DisclosureEvent(open));
  }

  #follow(chat: Chat | undefined): void {
    if (chat === this.#news?.chat) return;
    this.#news?.close();
    this.#news = chat && new News(chat, () => (this.dock.unread = !this.dock.open));
  }

  #narrowPage(width: number | undefined): void {
    const { style } = document.documentElement;
    if (width !== undefined) {
      this.#pageMargin ??= style.marginInlineEnd;
      style.marginInlineEnd = `${width}px`;
    } else if (this.#pageMargin !== undefined) {
      style.marginInlineEnd = this.#pageMargin;
      this.#pageMargin = undefined;
    }
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    if (!this.dock.open || !claimEscape(event, this.chat)) return;
    const state = this.chat?.session?.state;
    if (isWorking(state) && state?.capabilities.stop) this.chat?.dispatchEvent(new StopEvent());
    else this.#toggle(false);
  };
}
