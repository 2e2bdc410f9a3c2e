import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Patch, Session } from '../../../core/src/index.js';
import { parsePatch, type PatchPart } from '../../../patch/src/index.js';
import { SessionController } from '../agent-session/session-controller.js';
import type { ExcludeEvent } from '../diff-panel/events.js';
import { isApplied } from '../diff-panel/outcome.js';
import { answerReviewRequests, requestReview } from '../diff-panel/review-requests.js';
import { iconButton } from '../shared/buttons.js';
import { chevronPath } from '../shared/icon.js';
import { StringsController } from '../strings/strings-controller.js';
import { baseStyles } from '../theme/base.styles.js';
import { controlStyles } from '../theme/controls.styles.js';
import { decisionOf, keys, type Decision } from './keys.js';
import { patchReviewStyles } from './patch-review.styles.js';

/**
 * Asks what to do with each pending patch, one at a time, and lets files and hunks be left out.
 * While it has focus, `a` applies, `r` rejects and `A` allows all. It never takes focus unasked,
 * and takes no room when there is nothing to decide.
 *
 * @element patch-review
 * @fires {CommandEvent} lt-command - A decision, as a `patch.*` command. It can be cancelled.
 * @csspart review-card - The card around the patch.
 * @csspart allow-all - The notice that patches are applied without review.
 */
export class PatchReview extends LitElement {
  static override styles = [baseStyles, controlStyles, patchReviewStyles];

  /** Focuses a session's card on a patch, or on the first pending one. Returns whether one shows. */
  static open(session: Session, patchId?: string): boolean {
    return requestReview(session, patchId);
  }

  /** The session to review, if not the one around the element. */
  @property({ attribute: false }) session: Session | undefined;
  /** The patches, if not the session's. The pending ones are offered. */
  @property({ attribute: false }) patches: readonly Patch[] | undefined;
  /** Whether patches are applied without review, if not as the session says. */
  @property({ type: Boolean, attribute: 'allow-all' }) allowAll: boolean | undefined;

  /** The patch that the reader turned to or acted on, and its status at that moment. */
  @state() private chosen?: Pick<Patch, 'id' | 'status'>;
  @state() private isBusy = false;
  @query('.card') private readonly card!: HTMLElement | null;

  readonly #strings = new StringsController(this);
  readonly #chat = new SessionController(this, {
    watch: ({ conversation: { patches, info }, capabilities }) => [
      patches,
      info.allowAllPatches,
      capabilities.patches,
    ],
  });
  /** What the reader has left out of each patch, by its id. */
  readonly #exclusions = new Map<string, readonly PatchPart[]>();
  #counted = { text: '', files: 0 };
  #answering: { session: Session; stop(): void } | undefined;
  #focusCameFrom: HTMLElement | undefined;
  /** The patch that the session controller's refusal is about. */
  #lastDecided: string | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#answerFor(undefined);
  }

  get #all(): readonly Patch[] {
    const { state } = this.#chat;
    return this.patches ?? (state?.capabilities.patches ? state.conversation.patches : []);
  }

  /** What is pending, and a chosen patch for as long as nobody has decided on it anew. */
  get #queue(): Patch[] {
    const { chosen } = this;
    const isChosen = ({ id, status }: Patch): boolean =>
      id === chosen?.id && (status === chosen.status || status === 'failed');
    // Under Allow all a patch is pending only for a moment, and its card would flash.
    const waits = ({ status }: Patch): boolean => status === 'pending' && !this.#allowsAll;
    return this.#all.filter((patch) => isChosen(patch) || waits(patch));
  }

  get #current(): Patch | undefined {
    const queue = this.#queue;
    return queue.find(({ id }) => id === this.chosen?.id) ?? queue[0];
  }

  get #allowsAll(): boolean {
    return this.allowAll ?? this.#chat.state?.conversation.info.allowAllPatches === true;
  }

  protected override update(changed: Map<PropertyKey, unknown>): void {
    const hadFocus = Boolean(this.shadowRoot?.activeElement);
    super.update(changed);
    this.#answerFor(this.isConnected ? this.#chat.session : undefined);
    // The control that had focus is gone. The next card takes it, or else it goes back.
    if (hadFocus && !this.shadowRoot?.activeElement) (this.card ?? this.#focusCameFrom)?.focus();
  }

  protected override render(): TemplateResult {
    const strings = this.#strings;
    const patch = this.#current;
    const title = patch && strings.text('reviewTitle', { number: patch.number });
    return html`<span class="visually-hidden" role="status">${title}</span>
      ${patch ? this.#renderCard(patch, title ?? '') : nothing}
      ${this.#allowsAll ? this.#renderAllowAll() : nothing}`;
  }

  #renderCard(patch: Patch, title: string): TemplateResult {
    const strings = this.#strings;
    const excluded = this.#exclusions.get(patch.id) ?? [];
    const refusal = this.#lastDecided === patch.id ? this.#chat.refusal : undefined;
    const problem = refusal ?? (patch.status === 'failed' ? patch.reason : undefined);
    const applyLabel = strings.text(excluded.length > 0 ? 'reviewApplyChosen' : 'reviewApply');
    const changes = html`<div
      class="changes"
      tabindex="0"
      role="group"
      aria-label=${strings.text('patchNumber', { number: patch.number })}
    >
      <diff-panel
        selectable
        fold="400"
        .patch=${patch.text}
        .excluded=${excluded}
        @lt-exclude=${({ excluded }: ExcludeEvent) => this.#exclude(patch, excluded)}
      ></diff-panel>
    </div>`;
    return html`<div
      class="card"
      part="review-card"
      role="group"
      aria-label=${title}
      tabindex="-1"
      @keydown=${this.#onKey}
      @focusin=${this.#onFocus}
    >
      <div class="heading">
        <b>${title}</b>
        <span class="size"
          ><bdi>${strings.text('diffFiles', { count: this.#countFiles(patch.text) })}</bdi></span
        >
        ${this.#renderPosition(patch)}
      </div>
      ${keyed(patch.id, changes)}
      ${problem ? html`<p class="refusal" role="alert" dir="auto">${problem}</p>` : nothing}
      <div class="decisions">
        ${this.#renderButton(patch, 'apply', applyLabel)}
        ${this.#renderButton(patch, 'reject', strings.text('reviewReject'))}
        ${this.#allowsAll ? nothing : this.#renderButton(patch, 'allow-all', strings.text('reviewAllowAll'))}
      </div>
    </div>`;
  }

  #renderPosition(patch: Patch): unknown {
    const queue = this.#queue;
    const position = queue.indexOf(patch) + 1;
    if (queue.length < 2) return nothing;
    const next = (): unknown => (this.chosen = queue[position % queue.length]);
    return html`<bdi
        >${this.#strings.text('reviewPosition', { position, count: queue.length })}</bdi
      >
      <span class="mirrored"
        >${iconButton(chevronPath, this.#strings.text('reviewNext'), next)}</span
      >`;
  }

  #renderButton(patch: Patch, decision: Decision, label: string): TemplateResult {
    const key = keys[decision];
    // The second half of a double click would land on the next patch, which nobody has read.
    const onClick = ({ detail }: MouseEvent): unknown => detail < 2 && this.#decide(decision);
    return html`<button
      class="button ${decision} ${decision === 'apply' ? 'primary' : ''}"
      title=${decision === 'allow-all' ? this.#strings.text('reviewAllowAllHint') : nothing}
      aria-keyshortcuts=${key.replace(/[A-Z]/, 'Shift+$&')}
      aria-disabled=${!this.#can(patch, decision)}
      @click=${onClick}
    >
      ${label}<kbd aria-hidden="true">${key}</kbd>
    </button>`;
  }

  #renderAllowAll(): TemplateResult {
    const revoke = (): unknown => this.#chat.dispatch({ type: 'patch.allow-all', allowed: false });
    return html`<div class="allowing" part="allow-all" @focusin=${this.#onFocus}>
      <span role="status">${this.#strings.text('reviewAllowingAll')}</span>
      <button class="button" @click=${revoke}>${this.#strings.text('reviewRevoke')}</button>
    </div>`;
  }

  #can({ id, text, writing }: Patch, decision: Decision): boolean {
    if (this.isBusy || writing) return false;
    const filesOut = this.#exclusions.get(id)?.filter(({ hunk }) => hunk === undefined).length;
    return decision === 'reject' || !filesOut || filesOut < this.#countFiles(text);
  }

  #countFiles(text: string): number {
    if (text !== this.#counted.text) this.#counted = { text, files: parsePatch(text).length };
    return this.#counted.files;
  }

  async #decide(decision: Decision): Promise<void> {
    const patch = this.#current;
    if (!patch || !this.#can(patch, decision)) return;
    const { id: patchId } = patch;
    const exclude = this.#exclusions.get(patchId);
    const chat = this.#chat;
    this.chosen = patch;
    this.#lastDecided = patchId;
    this.isBusy = true;
    if (decision === 'reject') {
      await chat.dispatch({ type: 'patch.reject', patchId });
    } else {
      await chat.dispatch({
        type: 'patch.apply',
        patchId,
        ...(exclude?.length && { exclude: [...exclude] }),
      });
    }
    if (decision === 'allow-all') await chat.dispatch({ type: 'patch.allow-all', allowed: true });
    if (decision === 'reject' && !chat.refusal) this.chosen = undefined;
    this.isBusy = false;
  }

  #exclude({ id }: Patch, excluded: readonly PatchPart[]): void {
    this.#exclusions.set(id, excluded);
    this.requestUpdate();
  }

  #onKey(event: KeyboardEvent): void {
    const decision = decisionOf(event);
    if (!decision) return;
    event.preventDefault();
    void this.#decide(decision);
  }

  #onFocus({ relatedTarget }: FocusEvent): void {
    if (relatedTarget instanceof HTMLElement && !this.renderRoot.contains(relatedTarget)) {
      this.#focusCameFrom = relatedTarget;
    }
  }

  #answerFor(session: Session | undefined): void {
    if (session === this.#answering?.session) return;
    this.#answering?.stop();
    this.#answering = session && {
      session,
      stop: answerReviewRequests(session, (patchId) => this.#open(patchId)),
    };
  }

  #open(patchId: string | undefined): boolean {
    const patch = patchId
      ? this.#all.find(({ id }) => id === patchId)
      : (this.#current ?? this.#all.find(({ status }) => status === 'pending'));
    if (!patch || isApplied(patch)) return false;
    this.chosen = patch;
    void this.updateComplete.then(() => this.card?.focus());
    return true;
  }
}
