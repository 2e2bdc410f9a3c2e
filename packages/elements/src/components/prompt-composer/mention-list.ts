import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { describeError } from '#core';
import { hasModifier, isComposing, isTouchOnly } from '../../controls/keys.js';
import { chatStrings } from '../../i18n/chat.js';
import { productStrings } from '../../i18n/product.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { InnerElement } from '../../inner-element.js';
import { token } from '../../theme/tokens.js';

/** Something that a prompt can name. It is kept whole, as JSON, in `metadata.mentions`. */
export interface Mention {
  readonly id: string;
  readonly label: string;
  readonly detail?: string;
}

/** What the composer offers after a character such as `@`. */
export interface MentionSource {
  readonly trigger: string;
  /** `query` is what follows the trigger, and may be empty. `signal` aborts when that changes. */
  search(
    query: string,
    context: { signal: AbortSignal },
  ): readonly Mention[] | Promise<readonly Mention[]>;
}

/** A mention that is being typed, and where its trigger starts. */
interface Typed {
  readonly source: MentionSource;
  readonly query: string;
  readonly start: number;
}

const pauseMs = 150;
const longestQuery = 100;
const mostShown = 50;

/** Scripts with no letter case, such as Japanese, may have no spaces between words either. */
const isInWord = (character = ''): boolean => /[\p{Cased}\p{N}_]/u.test(character);

function typedAt(
  text: string,
  caret: number,
  sources: readonly MentionSource[],
): Typed | undefined {
  const word = /\S*$/.exec(text.slice(Math.max(0, caret - longestQuery), caret))?.[0] ?? '';
  for (let start = caret - 1; start >= caret - word.length; start--) {
    const source = sources.find(({ trigger }) => text.slice(start, caret).startsWith(trigger));
    // An email address is no mention.
    if (!source || isInWord(text[start - 1])) continue;
    return { source, start, query: text.slice(start + source.trigger.length, caret) };
  }
  return undefined;
}

const mentionStyles = css`
  #mentions bdi {
    flex: 0 1 auto;
    min-inline-size: 0;
  }

  #mentions li > span {
    flex: 1 1 0;
  }

  p.menu {
    margin: 0;
    padding: 8px 12px !important;
    color: ${token.textFaint};
    font-size: ${token.fontSizeSmall};
  }
`;

/** Searches for what is typed after a trigger in the composer, and remembers what was chosen. */
export class MentionList extends InnerElement {
  static override styles = mentionStyles;

  @property({ attribute: false }) sources: readonly MentionSource[] = [];
  /** The draft's mentions, by the text that stands for each. */
  @property({ attribute: false }) chosen = new Map<string, Mention[]>();
  /** Puts text in place of the field's selection. */
  @property({ attribute: false }) insert: ((text: string) => void) | undefined;

  /** The last search's results, or why it failed. They stay in view until the next one's come. */
  @state() private found: readonly Mention[] | string | undefined;
  @state() private activeIndex = 0;

  readonly #strings = new StringsController(this, chatStrings, productStrings);
  #typed: Typed | undefined;
  #search: AbortController | undefined;
  #listening: AbortController | undefined;

  /** The chosen mentions that this text still names, in its order. */
  mentionsIn(text: string): Mention[] {
    const byPosition = new Map<number, Mention>();
    // The longest come last, so that "@Ann Lee" is not taken for "@Ann".
    for (const [words, mentions] of [...this.chosen].sort(([a], [b]) => a.length - b.length)) {
      const places: number[] = [];
      for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
        if (!isInWord(text[at - 1]) && !isInWord(text[at + words.length])) places.push(at);
      }
      // Namesakes cannot be told apart in the text, so the latest choices count.
      const latest = mentions.slice(-places.length);
      places.forEach((at, index) => byPosition.set(at, latest[index] ?? (latest[0] as Mention)));
    }
    const inOrder = [...byPosition].sort(([a], [b]) => a - b);
    return [
      ...new Map(
        inOrder.map(([, mention]) => [`${mention.id} ${mention.label}`, mention]),
      ).values(),
    ];
  }

  /** Starts afresh, for the next prompt. */
  forget(): void {
    this.chosen.clear();
    this.#close();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const field = this.#field;
    const { signal } = (this.#listening = new AbortController());
    field.addEventListener('keydown', this.#onKey, { signal, capture: true });
    field.addEventListener('input', this.#onInput, { signal });
    field.addEventListener('compositionend', this.#look, { signal });
    field.addEventListener('blur', this.#close, { signal });
    // Moving the caret ends a mention or changes its query, but never starts one.
    for (const type of ['keyup', 'click'] as const) {
      field.addEventListener(type, (event) => this.#typed && this.#onInput(event), { signal });
    }
    // The user may have begun before this code came.
    if (field.matches(':focus')) this.#look();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
    this.#close();
  }

  get #field(): HTMLTextAreaElement {
    return (this.getRootNode() as ShadowRoot).querySelector('textarea') as HTMLTextAreaElement;
  }

  get #options(): readonly Mention[] {
    return typeof this.found === 'object' ? this.found : [];
  }

  protected override render(): unknown {
    const strings = this.#strings;
    const { found } = this;
    const count = this.#options.length;
    const note =
      typeof found === 'string'
        ? strings.text('mentionsFailed', { reason: found })
        : found && strings.text(count > 0 ? 'mentionsFound' : 'noMentions', { count });
    return html`${count > 0 ? this.#renderOptions() : nothing}
      <div role="status">
        ${note ? html`<p class=${count > 0 ? 'visually-hidden' : 'menu'}>${note}</p>` : nothing}
      </div>`;
  }

  #renderOptions(): unknown {
    const options = this.#options.map(
      (mention, index) =>
        html`<li
          id="mention-${index}"
          role="option"
          aria-selected=${index === this.activeIndex}
          @click=${() => this.#choose(mention)}
        >
          <bdi class="ellipsis">${mention.label}</bdi>
          <span class="ellipsis">${mention.detail}</span>
        </li>`,
    );
    return html`<ul
      id="mentions"
      class="menu"
      part="completions"
      role="listbox"
      tabindex="-1"
      aria-label=${this.#strings.text('mentions')}
      @mousedown=${(event: Event) => event.preventDefault()}
    >
      ${options}
    </ul>`;
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    const field = this.#field;
    const active = this.querySelector('[aria-selected=true]');
    if (active) {
      field.setAttribute('aria-controls', 'mentions');
      field.setAttribute('aria-activedescendant', active.id);
      active.scrollIntoView({ block: 'nearest' });
    } else if (field.getAttribute('aria-controls') === 'mentions') {
      field.removeAttribute('aria-controls');
      field.removeAttribute('aria-activedescendant');
    }
  }

  readonly #onInput = (event: Event): void => {
    // An IME's text is not yet the user's. A phone's keyboard, though, composes every word.
    if (!(event as InputEvent).isComposing || isTouchOnly()) this.#look();
  };

  readonly #look = (): void => {
    const { value, selectionEnd } = this.#field;
    const typed = typedAt(value, selectionEnd, this.sources);
    if (typed?.start !== this.#typed?.start) this.#close();
    if (!typed || typed.query === this.#typed?.query) return;
    this.#typed = typed;
    this.#search?.abort();
    const { signal } = (this.#search = new AbortController());
    setTimeout(() => signal.aborted || this.#find(typed, signal), pauseMs);
  };

  async #find({ source, query }: Typed, signal: AbortSignal): Promise<void> {
    let found: Mention[] | string;
    try {
      found = (await source.search(query, { signal })).slice(0, mostShown);
    } catch (error) {
      found = describeError(error).message;
    }
    if (signal.aborted) return;
    this.found = found;
    this.activeIndex = 0;
  }

  readonly #close = (): void => {
    this.#search?.abort();
    this.#typed = this.found = undefined;
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    if (!this.#typed || isComposing(event) || hasModifier(event)) return;
    const { key } = event;
    const { length } = this.#options;
    const active = this.#options[this.activeIndex];
    if (key === 'Escape') this.#close();
    else if (!active) return;
    else if (key === 'Enter' || key === 'Tab') this.#choose(active);
    else if (key === 'ArrowDown') this.activeIndex = (this.activeIndex + 1) % length;
    else if (key === 'ArrowUp') this.activeIndex = (this.activeIndex + length - 1) % length;
    else return;
    event.preventDefault();
  };

  #choose(mention: Mention): void {
    const field = this.#field;
    const { value, selectionEnd: end } = field;
    const typed = typedAt(value, end, this.sources);
    this.#close();
    if (!typed) return;
    const words = typed.source.trigger + mention.label;
    this.chosen.set(words, [...(this.chosen.get(words) ?? []), mention]);
    field.setSelectionRange(typed.start, value[end] === ' ' ? end + 1 : end);
    this.insert?.(`${words} `);
  }
}
