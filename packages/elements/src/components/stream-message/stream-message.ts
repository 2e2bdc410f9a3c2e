import { LitElement, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import { ContainerView, createElement, Drawing, MarkdownStream } from '#markdown';
import { GrowingText } from '../code-block/growing-text.js';
import { offerLink } from '../../events.js';
import { markdownStrings } from '../../i18n/markdown.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { drawForPrint } from '../../controllers/print-controller.js';
import { loadDefinition } from '../../load-late.js';
import { baseStyles } from '../../theme/base.styles.js';
import { standInStyles } from '../code-block/stand-in.styles.js';
import type { Citation, CitationMarks } from './citation-marks.js';
import { fenceTarget } from './fence-targets.js';
import type { Smoother } from './smoother.js';
import { streamMessageStyles } from './stream-message.styles.js';

/** Characters drawn in one task. A longer text takes several, so that the page stays responsive. */
const SLICE = 32_768;

/** The buttons under a table. The styles keep their room until they have loaded. */
function tableActions(table: HTMLTableElement, drawing: Drawing): HTMLElement {
  const element = createElement('lt-table-actions', { 'data-chrome': '' });
  element.table = table;
  drawing.waitFor(loadDefinition(element, () => import('./table-actions.define.js')));
  return element;
}

const smoothAncestor = ':is(chat-message,chat-transcript,agent-chat)[smooth]';

/** Whether one of our elements around this one is `smooth`, through shadow roots. */
function isInSmooth(element: Element): boolean {
  const { host } = element.getRootNode() as Partial<ShadowRoot>;
  return !!element.closest(smoothAncestor) || (host instanceof Element && isInSmooth(host));
}

/**
 * Draws markdown while it streams. Half-written syntax never shows, finished blocks are left
 * alone, and the text is treated as untrusted.
 *
 * `updateComplete` also waits for the grammars, maths and panels that the text needs.
 *
 * @element stream-message
 * @fires {LinkEvent} lt-link - The user follows a link. Cancel it to go there yourself.
 * @csspart link - Each link.
 * @csspart citation - Each numbered mark.
 * @csspart citation-preview - What a mark shows of its source on hover or focus.
 * @csspart inline-code - Each code span.
 * @csspart table - Each table.
 * @csspart image - Each image that has been allowed to load.
 * @csspart code-block - Each `<code-block>`.
 * @csspart code-header - The bar at the top of a code block.
 * @csspart code - The `pre` of a code block.
 * @csspart diff-panel - Each `<diff-panel>`.
 * @csspart file-header - The bar above each file of a diff.
 * @csspart patch-actions - The controls of a patch under review.
 */
export class StreamMessage extends LitElement {
  static override styles = [baseStyles, standInStyles, streamMessageStyles];

  /** The whole markdown so far. It may grow, shrink or be replaced. */
  @property()
  set text(text: string) {
    this.#source.value = String(text ?? '');
  }
  get text(): string {
    return this.#source.value;
  }

  /** Whether more text may come. While it may, syntax that is still open is drawn as if closed. */
  @property({ type: Boolean, reflect: true }) streaming = false;

  /** Lines shown before a fence folds. `0` never folds. */
  @property({ type: Number, attribute: 'fold-code' }) foldCode = 8;

  /** Joins the lines of a paragraph, as CommonMark does. The attribute works on any element of ours around it too. */
  @property({ type: Boolean, attribute: 'join-lines', reflect: true }) joinLines = false;

  /** Evens out text that arrives in bursts, with a delay under 300 ms. It ends with `streaming`, and is off under reduced motion. */
  @property({ type: Boolean }) smooth = false;

  /** Sources to mark in the text, each at its `offset`, or else wherever the text has `[1]`. */
  @property({ attribute: false }) citations: readonly Citation[] | undefined;

  readonly #strings = new StringsController(this, markdownStrings);
  readonly #source = new GrowingText();
  #stream = new MarkdownStream();
  readonly #drawing = new Drawing(
    this,
    this.#stream.definitions,
    this.#strings,
    fenceTarget,
    tableActions,
  );
  #view?: ContainerView;
  #marks?: CitationMarks;
  #loadingMarks?: Promise<void>;
  #smoother?: Smoother;
  #loadingSmoother?: Promise<void>;
  #backlog = '';
  #nextSlice?: Promise<void>;
  #hasNewText = false;

  /** Adds to the end of `text`, at a cost that does not grow with it. */
  appendText(delta: string): void {
    if (typeof delta !== 'string') {
      throw new TypeError(`appendText needs a string, not ${typeof delta}.`);
    }
    this.#source.append(delta);
    this.#hasNewText = true;
    this.requestUpdate();
  }

  /** @internal */
  [drawForPrint](): void {
    do {
      this.appendText('');
      this.performUpdate();
    } while (this.#backlog);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    for (const fence of this.#drawing.fences) fence.redraw();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const fence of this.#drawing.fences) fence.suspend();
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    const { loads, touched } = this.#drawing;
    let isSettled = await super.getUpdateComplete();
    while (this.#nextSlice || loads.size > 0) {
      await Promise.all([this.#nextSlice, ...loads]);
      isSettled = await super.getUpdateComplete();
    }
    // A fence that was made while the message was out of the page has no update until it returns.
    if (!this.isConnected) return isSettled;
    const fences = [...touched];
    await Promise.all(fences.map((fence) => fence.updateComplete));
    for (const fence of fences) touched.delete(fence);
    return isSettled;
  }

  protected override firstUpdated(): void {
    this.renderRoot.addEventListener('click', offerLink as EventListener);
  }

  protected override update(changed: PropertyValues): void {
    super.update(changed);
    const drawing = this.#drawing;
    const { text, replaced } = this.#source.take();
    if (replaced) this.#stream = new MarkdownStream();
    const due = this.#smoothed(text, replaced);
    this.#writeSlice(replaced ? text : this.#backlog + due);

    const streaming = this.streaming || this.#backlog !== '';
    const tree = this.#stream.read(!streaming);
    const { definitions } = this.#stream;
    const mayAffectLinks =
      replaced || definitions.changed.size > 0 || streaming !== drawing.streaming;
    definitions.changed.clear();
    Object.assign(drawing, { definitions, streaming, foldCode: this.foldCode });

    this.#view ??= new ContainerView(
      this.renderRoot.appendChild(createElement('div', { class: 'body' })),
      drawing,
    );
    this.#view.draw(tree);
    if (mayAffectLinks) for (const dependent of drawing.dependents) dependent.refresh();
    drawing.uses.tellWatchers();
    this.#drawMarks(replaced);
    if (changed.has('foldCode')) for (const fence of drawing.fences) fence.redraw();
    // An update that nothing here asked for comes from a change of language.
    if (!this.#hasNewText && !changed.has('text')) drawing.relabel();
    this.#hasNewText = false;
  }

  /** What is to be drawn now of the new text, and of any that was held back. */
  #smoothed(text: string, isReplaced: boolean): string {
    const isSmooth = this.smooth || isInSmooth(this);
    if (isSmooth && !this.#loadingSmoother) {
      this.#loadingSmoother = import('./smoother.js').then(({ Smoother }) => {
        this.#smoother = new Smoother(() => this.appendText(''));
      });
      this.#drawing.waitFor(this.#loadingSmoother);
    }
    return this.#smoother?.pass(text, isSmooth && this.streaming && !isReplaced) ?? text;
  }

  #drawMarks(isReplaced: boolean): void {
    const citations = this.citations ?? [];
    const drawing = this.#drawing;
    const undrawn = this.#backlog.length + (this.#smoother?.heldLength ?? 0);
    this.#marks?.draw(citations, () => this.text, undrawn, !drawing.streaming, isReplaced);
    if (citations.length === 0 || this.#loadingMarks) return;
    this.#loadingMarks = import('./citation-marks.js').then(({ CitationMarks }) => {
      this.#marks = new CitationMarks(
        this.renderRoot.querySelector('.body') as Element,
        this.#strings,
      );
      drawing.beforeRedraw = this.#marks.clear;
      this.#drawMarks(true);
    });
    drawing.waitFor(this.#loadingMarks);
  }

  #writeSlice(text: string): void {
    this.#stream.write(text.slice(0, SLICE));
    this.#backlog = text.slice(SLICE);
    if (!this.#backlog) return;
    this.#nextSlice ??= new Promise<void>((resolve) => setTimeout(resolve)).then(() => {
      this.#nextSlice = undefined;
      this.appendText('');
    });
  }
}
