// The line that a long reply's earlier steps fold into. It opens them a page at a time, fetches
// those that the host left out, and keeps them within reach of the browser's search and of printing.
import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import {
  countSteps,
  omittedFrom,
  type Message,
  type OmittedSteps,
  type Part,
  type Session,
} from '#core';
import { drawForPrint } from '../controllers/print-controller.js';
import { SessionController } from '../controllers/session-controller.js';
import { icon } from '../controls/icons.js';
import { chatStrings } from '../i18n/chat.js';
import { stepStrings } from '../i18n/steps.js';
import { StringsController } from '../i18n/strings-controller.js';
import { InnerElement } from '../inner-element.js';
import { token } from '../theme/tokens.js';
import { PartList, stepsPerPage, type PartView } from './part-list.js';
import { detailsOf, proseOf } from './prose.js';

const unfold = 'M5 5.75l3-3 3 3M5 10.25l3 3 3-3';

const earlierStepsStyles = css`
  .earlier .count {
    color: ${token.textMuted};
    font-variant-numeric: tabular-nums;
    font-weight: 500;
  }

  .earlier::after {
    content: '';
    flex: 1;
    border-block-start: 1px solid ${token.border};
  }

  .earlier-problem {
    margin: 0 0 4px;
    color: ${token.danger};
    font-size: ${token.fontSizeSmall};
  }

  .earlier-text:not([hidden]) {
    max-block-size: 16lh;
    margin-block: 4px;
    padding: 8px 12px;
    overflow: auto;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
`;

/** The elements whose shadow roots a node lies in, from the nearest outwards. */
function hostsOf(node: Node): (Element & { session?: Session })[] {
  const root = node.getRootNode();
  return root instanceof ShadowRoot ? [root.host, ...hostsOf(root.host)] : [];
}

/** The first steps that are missing from these parts, at any depth. */
function firstOmitted(parts: readonly Part[]): OmittedSteps | undefined {
  let omitted = omittedFrom(parts);
  for (const part of parts)
    if (part.type === 'tool' && part.parts) omitted ??= firstOmitted(part.parts);
  return omitted;
}

/** Parts by page. A page keeps its number when earlier ones are loaded, and so keeps its DOM. */
function pagesOf(parts: readonly Part[]): Map<number, Part[]> {
  const omitted = omittedFrom(parts);
  const pages = new Map<number, Part[]>();
  let steps = omitted?.steps ?? 0;
  for (const part of omitted ? parts.slice(1) : parts) {
    const number = Math.floor((part.type === 'tool' ? steps++ : steps) / stepsPerPage);
    if (!pages.get(number)?.push(part)) pages.set(number, [part]);
  }
  return pages;
}

const differ = (now: readonly Part[], before: readonly Part[] = []): boolean =>
  now.length !== before.length || now.some((part, index) => part !== before[index]);

/** The loads that printing waits for, of all the replies in the page. */
let printing: Promise<unknown>[] = [];

/** It is drawn at the start of a list of parts. */
export class EarlierSteps extends InnerElement {
  static override styles = earlierStepsStyles;

  /** The parts that are folded away, after the notice of any that the host left out. */
  @property({ attribute: false, hasChanged: differ }) parts: readonly Part[] = [];
  @property({
    attribute: false,
    hasChanged: (now: PartView, before?: PartView) => now.isPlain !== before?.isPlain,
  })
  view!: PartView;
  /** Has the list draw another page. */
  @property({ attribute: false }) showMore: (() => void) | undefined;

  @state() private isLoading = false;
  @state() private isPrinting = false;

  readonly #strings = new StringsController(this, chatStrings, stepStrings);
  readonly #chat = new SessionController(this, { watch: () => [] });
  #loadingAll: Promise<Message> | undefined;

  /** A transcript may have a session of its own, which it does not provide to what is inside it. */
  get session(): Session | undefined {
    return hostsOf(this).find(({ session }) => session)?.session;
  }

  /** The reply with all of its steps, which are fetched if need be. It rejects if they cannot be. */
  async whole(message: Message): Promise<Message> {
    return firstOmitted(message.parts) ? this.#loadAll(message.id) : message;
  }

  [drawForPrint](isPrinting: boolean): void {
    this.isPrinting = isPrinting;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // The transcript keeps the reader's place by boxes, so this needs one.
    this.style.display = 'block';
    window.addEventListener('keydown', this.#onKey);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    window.removeEventListener('keydown', this.#onKey);
  }

  protected override render(): unknown {
    const { parts } = this;
    if (!this.isPrinting) return html`${this.#renderLine(parts)}${this.#renderFindable()}`;
    const held = [...pagesOf(parts).values()].flat();
    return html`${omittedFrom(parts) ? this.#renderLine(parts.slice(0, 1)) : nothing}
    ${new PartList(this, this.#strings).render(held, { ...this.view, isWhole: true })}`;
  }

  #renderLine(parts: readonly Part[]): unknown {
    const strings = this.#strings;
    const { steps, failed } = countSteps(parts);
    const { refusal } = this.#chat;
    const failures =
      failed > 0 && !this.view.isPlain && strings.text('toolCallsFailed', { count: failed });
    const note = this.isLoading ? strings.text('loading') : failures;
    return html`<button
        class="line earlier"
        part="earlier-steps"
        aria-expanded="false"
        aria-busy=${this.isLoading}
        @click=${this.#open}
      >
        ${icon(unfold)}<span class="count">${strings.text('earlierSteps', { count: steps })}</span>
        ${note ? html`<span class="ellipsis">${note}</span>` : nothing}
      </button>
      ${
        refusal
          ? html`<p class="earlier-problem" role="alert" dir="auto">
              ${strings.text('stepsNotLoaded')} ${refusal}
            </p>`
          : nothing
      }`;
  }

  /** The text of each page is one hidden node, which the browser shows when its search finds it. */
  #renderFindable(): unknown {
    const { isPlain } = this.view;
    return repeat(
      pagesOf(this.parts),
      ([number]) => number,
      ([, parts]) => {
        const textOf = (): string =>
          `${proseOf({ parts })}\n${isPlain ? '' : detailsOf(parts)}`.trim();
        // prettier-ignore
        return html`<div class="earlier-text" hidden="until-found">${guard([isPlain, ...parts], textOf)}</div>`;
      },
    );
  }

  async #open(): Promise<void> {
    if (this.isLoading) return;
    const omitted = omittedFrom(this.parts);
    const { steps } = countSteps(this.parts);
    if (omitted && steps - omitted.steps < stepsPerPage) {
      await this.#load(omitted);
      if (this.#chat.refusal) return;
    }
    // The button is about to go, and the chat's keys need the focus to stay in the chat.
    if (steps <= stepsPerPage && this.matches(':focus-within')) {
      const around = hostsOf(this).map((host) => host.closest<HTMLElement>('[tabindex]'));
      around.find(Boolean)?.focus({ preventScroll: true });
    }
    this.showMore?.();
  }

  async #load({ messageId, path }: OmittedSteps): Promise<void> {
    this.isLoading = true;
    await this.#chat.dispatch({ type: 'history.load', before: messageId, path });
    this.isLoading = false;
  }

  #loadAll(messageId: string): Promise<Message> {
    const { session } = this.#chat;
    const loadPages = async (): Promise<Message> => {
      for (let asked: OmittedSteps | undefined; ;) {
        const { live, messages = [] } = session?.state.conversation ?? {};
        const message = [live, ...messages].find((other) => other?.id === messageId);
        const omitted = message ? firstOmitted(message.parts) : asked;
        if (message && !omitted) return message;
        if (!omitted || omitted === asked) throw new Error(this.#strings.text('stepsNotLoaded'));
        await this.#load((asked = omitted));
      }
    };
    return (this.#loadingAll ??= loadPages().finally(() => (this.#loadingAll = undefined)));
  }

  /** A browser searches and prints only what the page holds, so their keys fetch the rest. */
  readonly #onKey = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
    const omitted = /^[fp]$/i.test(event.key) && firstOmitted(this.parts);
    if (!omitted) return;
    // The line says why, if they did not load.
    const loaded = this.#loadAll(omitted.messageId).catch(() => undefined);
    if (/f/i.test(event.key) || (event.defaultPrevented && printing.length === 0)) return;
    event.preventDefault();
    if (printing.push(loaded) > 1) return;
    setTimeout(async () => {
      await Promise.all(printing);
      printing = [];
      // By then the page has drawn what came.
      setTimeout(() => window.print());
    });
  };
}
