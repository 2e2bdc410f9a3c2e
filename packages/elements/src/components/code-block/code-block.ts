import { html, LitElement, noChange, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { loadedGrammar, loadGrammar, type Grammar } from '#markdown';
import { OutcomeNotice } from '../../controllers/outcome-notice.js';
import { blockButton, blockButtonStyles, savePath } from '../../controls/block-button.js';
import { copyText } from '../../controls/copy-text.js';
import { paths } from '../../controls/icons.js';
import { saveFile } from '../../controls/save-file.js';
import { blockStrings } from '../../i18n/blocks.js';
import { StringsController } from '../../i18n/strings-controller.js';
import { baseStyles } from '../../theme/base.styles.js';
import { codeBlockStyles } from './code-block.styles.js';
import { CodeLines } from './code-lines.js';
import { GrowingText } from './growing-text.js';
import { syntaxStyles } from './syntax.styles.js';

/**
 * Shows code that may still be growing, highlighted, with its language and buttons to copy and save it.
 *
 * @element code-block
 * @csspart code-header - The bar with the language and the buttons.
 * @csspart code - The scrolling `pre`.
 */
export class CodeBlock extends LitElement {
  static override styles = [baseStyles, syntaxStyles, blockButtonStyles, codeBlockStyles];

  /** The whole code so far. */
  @property()
  set code(code: string) {
    this.#source.value = String(code ?? '');
  }
  get code(): string {
    return this.#source.value;
  }

  /** A language's name or alias, or a file's name. Code in an unknown language stays plain. */
  @property() language = '';

  /** Lines shown before the rest folds away. `0` never folds. */
  @property({ type: Number }) fold = 8;

  @state() private isExpanded = false;

  readonly #strings = new StringsController(this, blockStrings);
  readonly #notice = new OutcomeNotice(this);
  readonly #source = new GrowingText();
  #lines?: CodeLines;
  #grammar?: Grammar;
  #loading?: Promise<void>;
  /** Whether this update only adds code, so that what is drawn around it can stay. */
  #isFrameCurrent = false;
  #noticeShown?: string;

  /** Adds to the end of `code`, at a cost that does not grow with it. */
  appendText(delta: string): void {
    this.#source.append(delta);
    this.requestUpdate();
  }

  get #surplusLines(): number {
    return this.fold > 0 ? Math.max(0, (this.#lines?.count ?? 0) - this.fold) : 0;
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    await super.getUpdateComplete();
    await this.#loading;
    return super.getUpdateComplete();
  }

  protected override willUpdate(changed: PropertyValues): void {
    const language = this.language ?? '';
    const grammar = (!changed.has('language') && this.#grammar) || loadedGrammar(language);
    if (changed.has('language') && !grammar) {
      this.#loading = loadGrammar(language).then((loaded) => loaded && this.requestUpdate());
    }
    const lines = (this.#lines ??= new CodeLines());
    const surplusBefore = this.#surplusLines;
    const { text, replaced } = this.#source.take();
    if (replaced || grammar !== this.#grammar) lines.replace(this.code, grammar);
    else if (text) lines.append(text);
    this.#grammar = grammar;
    this.#isFrameCurrent =
      text !== '' &&
      changed.size === 0 &&
      this.#surplusLines === surplusBefore &&
      this.#notice.key === this.#noticeShown;
    this.#noticeShown = this.#notice.key;
  }

  protected override render(): TemplateResult | typeof noChange {
    if (this.#isFrameCurrent) return noChange;
    const { isExpanded } = this;
    const notice = this.#notice.key;
    const strings = this.#strings;
    const surplusLines = this.#surplusLines;
    const isFolded = surplusLines > 0 && !isExpanded;
    // prettier-ignore
    return html`<div class="header" part="code-header" data-chrome>
        <span class="language">${this.language}</span>
        <span role="status">${notice ? strings.text(notice) : nothing}</span>
        ${blockButton(notice === 'codeCopied' ? paths.check : paths.copy, strings.text('copyCode'), this.#copy)}
        ${blockButton(savePath, strings.text('saveCode'), this.#save)}
      </div><pre part="code" dir="ltr" tabindex="0" translate="no" class=${isFolded ? 'folded' : nothing}>${this.#lines?.element}</pre>${
        surplusLines > 0
          ? html`<button class="fold" data-chrome aria-expanded=${isExpanded} @click=${this.#toggle}>${
              isExpanded ? strings.text('fewerLines') : strings.text('moreLines', { count: surplusLines })
            }</button>`
          : nothing
      }`;
  }

  protected override firstUpdated(): void {
    // Folded lines are clipped, not removed. Find-in-page or a selection that reaches them scrolls.
    const code = this.#lines?.element;
    code?.addEventListener('scroll', () => (this.isExpanded ||= code.scrollTop > 0));
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has('fold')) this.#lines?.element.style.setProperty('--_fold', String(this.fold));
  }

  async #toggle({ currentTarget }: Event): Promise<void> {
    this.isExpanded = !this.isExpanded;
    if (this.isExpanded) return;
    await this.updateComplete;
    (currentTarget as Element).scrollIntoView({ block: 'nearest' });
  }

  #copy(): void {
    const copying = copyText(this.code, this);
    void this.#notice.after(copying, { done: 'codeCopied', failed: 'codeCopyFailed' });
  }

  #save(): void {
    const { code, language } = this;
    const saving = import('./file-name.js').then(({ fileNameOf }) =>
      saveFile(fileNameOf(language ?? '', code), code.endsWith('\n') ? code : `${code}\n`),
    );
    void this.#notice.after(saving, { failed: 'saveFailed' });
  }
}
