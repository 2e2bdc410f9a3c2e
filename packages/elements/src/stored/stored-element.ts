// What the elements that fetch a stored value share: the request to the session, its progress, its
// failure, and a memory of the latest values, so that a message which is drawn again does not jump.
import { ContextConsumer } from '@lit/context';
import { css, html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { describeError, parseReference, type Session } from '#core';
import { sessionContext } from '../controllers/session-context.js';
import { chatStrings } from '../i18n/chat.js';
import { StringsController } from '../i18n/strings-controller.js';
import { InnerElement } from '../inner-element.js';
import { ownSessionOf } from '../parts/renderers.js';
import { token } from '../theme/tokens.js';

/** In characters, for each session. */
const mostRemembered = 64_000_000;
const remembered = new WeakMap<Session, Map<string, unknown>>();

function remember(session: Session, reference: string, value: unknown): void {
  const values = remembered.get(session) ?? new Map<string, unknown>();
  remembered.set(session, values.set(reference, value));
  let total = 0;
  for (const known of [...values.keys()].reverse())
    if ((total += parseReference(known)?.length ?? 0) > mostRemembered) values.delete(known);
}

export const storedStyles = css`
  .fetching {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 8px;
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    font-variant-numeric: tabular-nums;
  }

  .fetching progress {
    inline-size: 96px;
    block-size: 8px;
    accent-color: ${token.accent};
  }

  .fetching [role='alert'] {
    color: ${token.danger};
  }
`;

export abstract class StoredElement extends InnerElement {
  /** How much has arrived, from 0 to 1, while a request is under way. */
  @state() protected share: number | undefined;
  @state() protected problem: string | undefined;

  protected readonly strings = new StringsController(this, chatStrings);
  readonly #around = new ContextConsumer(this, { context: sessionContext, subscribe: true });
  #abort = new AbortController();

  /** Asks for what the element needs, again after a failure. */
  protected abstract load(): unknown;

  get #session(): Session | undefined {
    return ownSessionOf(this) ?? this.#around.value;
  }

  /** A value that was fetched a short while ago. */
  protected recall(reference: string): unknown {
    const session = this.#session;
    return session && remembered.get(session)?.get(reference);
  }

  /** The values, in order. It gives nothing if that fails, or if a request is under way already. */
  protected async fetch(references: readonly string[]): Promise<unknown[] | undefined> {
    if (this.share !== undefined) return undefined;
    const session = this.#session;
    if (!session?.readStored) return void (this.problem = '');
    const { signal } = this.#abort;
    const values: unknown[] = [];
    const onProgress = (share: number): void => {
      if (!signal.aborted) this.share = (values.length + share) / references.length;
    };
    this.problem = undefined;
    onProgress(0);
    try {
      for (const url of references) {
        values.push(this.recall(url) ?? (await session.readStored(url, { signal, onProgress })));
        remember(session, url, values.at(-1));
      }
      return signal.aborted ? undefined : values;
    } catch (error) {
      if (signal.aborted) return undefined;
      this.problem = describeError(error).message;
      this.#retryWhenBack(session, signal);
      return undefined;
    } finally {
      if (!signal.aborted) this.share = undefined;
    }
  }

  /** Drops the request under way, as when the element is given something else to show. */
  protected reset(): void {
    this.#abort.abort();
    this.#abort = new AbortController();
    this.share = this.problem = undefined;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.reset();
  }

  /** How far the request has come, or why it failed. */
  protected renderStatus(label: string): unknown {
    const { strings, share, problem } = this;
    if (share !== undefined) {
      return html`<div class="fetching" data-chrome>
        <progress aria-label=${label} .value=${share}></progress>
        <span aria-hidden="true">${strings.number(share, { style: 'percent' })}</span>
      </div>`;
    }
    if (problem === undefined) return nothing;
    return html`<div class="fetching" data-chrome>
      <span role="alert">${strings.text('notLoaded')} ${problem}</span>
      <button class="link-button" @click=${() => this.load()}>${strings.text('retry')}</button>
    </div>`;
  }

  #retryWhenBack(session: Session, signal: AbortSignal): void {
    let wasAway = false;
    const stop = session.subscribe(({ connection }) => {
      wasAway ||= connection !== 'online';
      if (!wasAway || connection !== 'online') return;
      stop();
      if (this.problem !== undefined) this.load();
    });
    signal.addEventListener('abort', stop);
  }
}
