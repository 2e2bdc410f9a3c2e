// The one menu that all rows of a session list share: where it opens, and the keys in it.
import { html, nothing, type LitElement } from 'lit';
import type { SessionSummary } from '#core';

/** How far each key moves, in the list and in its menu. */
export const steps: Partial<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

export interface MenuItem {
  readonly label: string;
  readonly isDanger: boolean;
  run(): void;
}

export class RowMenu {
  /** The session that it is open for. */
  session: SessionSummary | undefined;
  readonly #host: LitElement;
  #openAtPress: string | undefined;

  constructor(host: LitElement) {
    this.#host = host;
  }

  get #element(): HTMLElement {
    return this.#host.querySelector('.menu') as HTMLElement;
  }

  render(itemsFor: (session: SessionSummary) => readonly MenuItem[]): unknown {
    const button = ({ label, isDanger, run }: MenuItem): unknown => {
      const choose = (): void => {
        this.#element.hidePopover();
        run();
      };
      return html`<button class=${isDanger ? 'danger' : ''} @click=${choose}>${label}</button>`;
    };
    return html`<div
      class="menu"
      part="menu"
      popover
      @keydown=${this.#onKey}
      @toggle=${this.#onToggle}
    >
      ${this.session ? itemsFor(this.session).map(button) : nothing}
    </div>`;
  }

  /** A press on an open menu's button closes the menu, and its click must not open it again. */
  readonly notePress = (): void => {
    this.#openAtPress = this.session?.id;
  };

  async toggle(session: SessionSummary, button: HTMLElement): Promise<void> {
    const menu = this.#element;
    if (this.#openAtPress === session.id) return void (this.#openAtPress = undefined);
    this.#showFor(session);
    await this.#host.updateComplete;
    button.focus();
    menu.togglePopover(true);
    const { left, right, top, bottom } = button.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = menu;
    const start = menu.matches(':dir(rtl)') ? left : right - offsetWidth;
    const fitsBelow = bottom + offsetHeight + 8 < innerHeight;
    menu.style.left = `${Math.max(4, Math.min(start, innerWidth - offsetWidth - 4))}px`;
    menu.style.top = `${Math.max(4, fitsBelow ? bottom + 4 : top - offsetHeight - 4)}px`;
    menu.querySelector('button')?.focus();
  }

  #showFor(session: SessionSummary | undefined): void {
    this.session = session;
    this.#host.requestUpdate();
  }

  readonly #onToggle = (): void => {
    if (!this.#element.matches(':popover-open')) this.#showFor(undefined);
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const items = [...this.#element.querySelectorAll('button')];
    const step = steps[event.key];
    const at = items.indexOf(event.target as HTMLButtonElement);
    if (event.key === 'Escape' || event.key === 'Tab') this.#element.hidePopover();
    else if (!step) return;
    else if (Math.abs(step) === 1) items.at((at + step) % items.length)?.focus();
    else items.at(step > 0 ? -1 : 0)?.focus();
    event.preventDefault();
  };
}
