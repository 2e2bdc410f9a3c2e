import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { blockButton, blockButtonStyles } from '../controls/block-button.js';
import { blockStrings } from '../i18n/blocks.js';
import { StringsController } from '../i18n/strings-controller.js';
import { baseStyles } from '../theme/base.styles.js';
import { diagramStyles } from './diagram.styles.js';
import { drawDiagram, type Picture } from './draw.js';

/** As multiples of the size at which the diagram fits the message. */
const LEAST_ZOOM = 0.25;
const MOST_ZOOM = 16;
const ZOOM_STEP = Math.SQRT2;

const zoomIcons = { in: 'M3.5 8h9M8 3.5v9', out: 'M3.5 8h9' };

/** A `mermaid` fence: its source while it streams or if it fails, and otherwise its diagram. */
export class Diagram extends LitElement {
  static override styles = [baseStyles, blockButtonStyles, diagramStyles];

  @property() code = '';
  @property({ type: Boolean }) streaming = false;
  /** Lines of the source that show before it folds. */
  @property({ type: Number }) fold = 8;

  @state() private picture?: Picture & { isDark: boolean };
  @state() private failure?: string;
  @state() private zoom = 1;
  @state() private showsSource = false;

  @query('.view') private view!: HTMLElement;
  @query('.theme') private themeProbe!: HTMLElement;

  readonly #strings = new StringsController(this, blockStrings);
  /** What is drawn, or is being drawn. */
  #wanted?: { isDark: boolean };
  /** No transition tells of a change of theme while the diagram is hidden, so it looks on return. */
  readonly #resizes = new ResizeObserver(() => void this.#draw());

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('code') || changed.has('streaming'))
      this.#wanted = this.picture = this.failure = undefined;
  }

  protected override updated(): void {
    if (this.picture) {
      const { width, height } = this.picture;
      // Through the style object, which a strict Content Security Policy allows.
      this.view.style.cssText = `--_width:${width}px;--_ratio:${width / height};--_zoom:${this.zoom}`;
    }
    void this.#draw();
  }

  protected override render(): TemplateResult {
    const { picture, failure } = this;
    const source = html`<code-block
      language="mermaid"
      .code=${this.code}
      .fold=${this.fold}
    ></code-block>`;
    return html`<span class="theme" @transitionend=${this.#draw}></span>
      ${picture ? this.#renderPicture(picture) : nothing}
      ${!picture || this.showsSource ? source : nothing}
      ${
        failure
          ? html`<p class="failure" data-chrome>
              ${this.#strings.text('diagramFailed', { reason: failure })}
            </p>`
          : nothing
      }`;
  }

  #renderPicture({ svg, isDark }: Picture & { isDark: boolean }): TemplateResult {
    const strings = this.#strings;
    const zoom = strings.number(this.zoom, { style: 'percent' });
    const reset = strings.text('zoomReset', { zoom });
    const source = strings.text('diagramSource');
    if (!svg.hasAttribute('aria-labelledby')) svg.ariaLabel = strings.text('diagram');
    return html`<div class="frame ${isDark ? 'dark' : ''}" @keydown=${this.#zoomByKey}>
      <div class="header" data-chrome>
        <button class="source" aria-expanded=${this.showsSource} @click=${this.#toggleSource}>
          ${source}
        </button>
        ${blockButton(zoomIcons.out, strings.text('zoomOut'), () => this.#zoomBy(1 / ZOOM_STEP))}
        <button
          class="zoom"
          aria-label=${reset}
          title=${reset}
          @click=${() => this.#zoomBy(1 / this.zoom)}
        >
          ${zoom}
        </button>
        ${blockButton(zoomIcons.in, strings.text('zoomIn'), () => this.#zoomBy(ZOOM_STEP))}
      </div>
      <div
        class="view"
        role="group"
        aria-label=${strings.text('diagram')}
        tabindex="0"
        @wheel=${this.#zoomByWheel}
      >
        ${svg}
      </div>
    </div>`;
  }

  /** Draws the closed fence, unless it is drawn for this theme already. */
  async #draw(): Promise<void> {
    if (this.streaming || !this.hasUpdated) return;
    const [lightness] = /[\d.]+/.exec(getComputedStyle(this.themeProbe).color) ?? [];
    const isDark = Number(lightness) > 0.6;
    if (this.#wanted?.isDark === isDark) return;
    const wanted = (this.#wanted = { isDark });
    try {
      const picture = await drawDiagram(this.code, isDark);
      if (this.#wanted !== wanted) return;
      this.picture = { ...picture, isDark };
      this.failure = undefined;
    } catch (error) {
      if (this.#wanted !== wanted) return;
      this.picture = undefined;
      // The lines after the first quote the source, which is shown anyway.
      this.failure = String(error instanceof Error ? error.message : error).split('\n')[0];
    }
  }

  #toggleSource(): void {
    this.showsSource = !this.showsSource;
  }

  #zoomByKey(event: KeyboardEvent): void {
    const factors: Record<string, number> = {
      '+': ZOOM_STEP,
      '=': ZOOM_STEP,
      '-': 1 / ZOOM_STEP,
      0: 1 / this.zoom,
    };
    const factor = factors[event.key];
    // With Ctrl, these keys zoom the page.
    if (!factor || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#zoomBy(factor);
  }

  /** A pinch on a touchpad arrives as the wheel with Ctrl, too. */
  #zoomByWheel(event: WheelEvent): void {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.#zoomBy(Math.min(ZOOM_STEP, Math.max(1 / ZOOM_STEP, Math.exp(-event.deltaY / 100))));
  }

  /** Keeps the middle of the view on the same point of the diagram. */
  #zoomBy(factor: number): void {
    const { view } = this;
    const x = (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth;
    const y = (view.scrollTop + view.clientHeight / 2) / view.scrollHeight;
    this.zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.zoom * factor));
    this.performUpdate();
    view.scrollTo(
      x * view.scrollWidth - view.clientWidth / 2,
      y * view.scrollHeight - view.clientHeight / 2,
    );
  }
}
