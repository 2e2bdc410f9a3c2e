import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Patch } from '#core';
import { parsePatch, type PatchPart } from '#patch';
import type { ExcludeEvent } from '../../events.js';
import { iconButton } from '../../controls/buttons.js';
import { paths } from '../../controls/icons.js';
import { InnerElement } from '../../inner-element.js';
import { diffStrings } from '../../i18n/diff.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { controlStyles } from '../../theme/controls.styles.js';
import { reviewCardStyles } from './review-card.styles.js';
import type { ReviewQueue } from './review-queue.js';

const keys = { apply: 'a', reject: 'r', 'allow-all': 'A' } as const;

type Decision = keyof typeof keys;

/** The decision that a key stands for. A held key counts once, or it would run through the queue. */
function decisionOf(event: KeyboardEvent): Decision | undefined {
  const { key, code, shiftKey, ctrlKey, metaKey, altKey, repeat } = event;
  if (ctrlKey || metaKey || altKey || repeat) return undefined;
  // A layout without Latin letters goes by the key's position.
  const letter = /^[^ -~]$/.test(key) ? code.replace('Key', '').toLowerCase() : key;
  // Caps Lock must not turn Apply into Allow all.
  const unlocked = event.getModifierState('CapsLock') ? letter.toLowerCase() : letter;
  const pressed = shiftKey ? unlocked.toUpperCase() : unlocked;
  return (Object.keys(keys) as Decision[]).find((decision) => keys[decision] === pressed);
}

/** What a `patch-review` draws, and the decisions that are made in it. */
export class ReviewCard extends InnerElement {
  static override styles = [controlStyles, reviewCardStyles];

  /** The `patch-review` sets it at each of its updates, and each is an update of this. */
  @property({ attribute: false, hasChanged: () => true }) queue!: ReviewQueue;

  readonly #strings = new StringsController(this, diffStrings);
  /** What the reader has left out of each patch, by its id. */
  readonly #exclusions = new Map<string, readonly PatchPart[]>();
  #counted = { text: '', files: 0 };
  #isBusy = false;
  #hadFocus = false;
  #focusCameFrom: HTMLElement | undefined;
  /** The patch that the session controller's refusal is about. */
  #lastDecided: string | undefined;

  protected override willUpdate(): void {
    this.#hadFocus = this.#hasFocus;
  }

  protected override updated(): void {
    if (!this.#hadFocus || this.#hasFocus) return;
    // The control that had focus is gone. The next card takes it, or else it goes back.
    (this.querySelector<HTMLElement>('.card') ?? this.#focusCameFrom)?.focus();
  }

  get #hasFocus(): boolean {
    return Boolean((this.getRootNode() as ShadowRoot).activeElement);
  }

  protected override render(): TemplateResult {
    const { current, allowsAll } = this.queue;
    return html`${current ? this.#renderCard(current) : nothing}
    ${allowsAll ? this.#renderAllowAll() : nothing}`;
  }

  #renderCard(patch: Patch): TemplateResult {
    const strings = this.#strings;
    const title = strings.text('reviewTitle', { number: patch.number });
    const excluded = this.#exclusions.get(patch.id) ?? [];
    const refusal = this.#lastDecided === patch.id ? this.queue.chat.refusal : undefined;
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
        ${this.queue.allowsAll ? nothing : this.#renderButton(patch, 'allow-all', strings.text('reviewAllowAll'))}
      </div>
    </div>`;
  }

  #renderPosition(patch: Patch): unknown {
    const queue = this.queue.waiting;
    const position = queue.indexOf(patch) + 1;
    if (queue.length < 2) return nothing;
    const next = (): void => this.queue.choose(queue[position % queue.length]);
    return html`<bdi
        >${this.#strings.text('reviewPosition', { position, count: queue.length })}</bdi
      >
      <span class="mirrored"
        >${iconButton(paths.chevron, this.#strings.text('reviewNext'), next)}</span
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
    const revoke = (): unknown =>
      this.queue.chat.dispatch({ type: 'patch.allow-all', allowed: false });
    return html`<div class="allowing" part="allow-all" @focusin=${this.#onFocus}>
      <span role="status">${this.#strings.text('reviewAllowingAll')}</span>
      <button class="button" @click=${revoke}>${this.#strings.text('reviewRevoke')}</button>
    </div>`;
  }

  #can({ id, text, writing }: Patch, decision: Decision): boolean {
    if (this.#isBusy || writing) return false;
    const filesOut = this.#exclusions.get(id)?.filter(({ hunk }) => hunk === undefined).length;
    return decision === 'reject' || !filesOut || filesOut < this.#countFiles(text);
  }

  #countFiles(text: string): number {
    if (text !== this.#counted.text) this.#counted = { text, files: parsePatch(text).length };
    return this.#counted.files;
  }

  async #decide(decision: Decision): Promise<void> {
    const patch = this.queue.current;
    if (!patch || !this.#can(patch, decision)) return;
    const { id: patchId } = patch;
    const exclude = this.#exclusions.get(patchId);
    const { chat } = this.queue;
    this.queue.choose(patch);
    this.#lastDecided = patchId;
    this.#isBusy = true;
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
    if (decision === 'reject' && !chat.refusal) this.queue.choose(undefined);
    this.#isBusy = false;
    this.requestUpdate();
  }

  #exclude({ id }: Patch, excluded: readonly PatchPart[]): void {
    this.#exclusions.set(id, excluded);
    this.requestUpdate();
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    const decision = decisionOf(event);
    if (!decision) return;
    event.preventDefault();
    void this.#decide(decision);
  };

  readonly #onFocus = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget instanceof HTMLElement && !this.contains(relatedTarget)) {
      this.#focusCameFrom = relatedTarget;
    }
  };
}
