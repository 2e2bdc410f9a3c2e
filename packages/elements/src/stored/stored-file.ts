import { css, html, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Attachment } from '#core';
import { icon, paths } from '../controls/icons.js';
import { renderFile } from '../parts/asides.js';
import { token } from '../theme/tokens.js';
import { StoredElement, storedStyles } from './stored-element.js';

const fileStyles = css`
  .awaited {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 6px;
    inline-size: min(100%, 240px);
    min-inline-size: min(60vw, 240px);
    min-block-size: 160px;
    padding: 12px;
    border: 1px solid ${token.border};
    border-radius: ${token.radius};
    background: ${token.raised};
    color: ${token.textMuted};
    font-size: ${token.fontSizeSmall};
    text-align: center;
  }

  .awaited > bdi {
    max-inline-size: 100%;
  }

  .awaited .fetching {
    justify-content: center;
  }

  .file:has(.fetching) {
    flex-wrap: wrap;
    gap: 4px 8px;
  }

  button.chip:hover {
    background: ${token.raised};
  }
`;

/** As the link of an embedded file does. A browser saves a `data:` URL, and never opens it as a page. */
const save = (href: string, download: string): void =>
  Object.assign(document.createElement('a'), { href, download }).click();

const asDataUrl = (value: unknown): string | undefined =>
  typeof value === 'string' && value.startsWith('data:') ? value : undefined;

/** A file that a host keeps apart. An image is fetched when it comes into view, and any other on a click. */
export class StoredFile extends StoredElement {
  static override styles = [storedStyles, fileStyles];

  @property({ attribute: false }) file!: Attachment;
  /** An image's `data:` URL. A `blob:` one would let an SVG that is opened in a tab run as this site. */
  @state() private url: string | undefined;

  readonly #observer = new IntersectionObserver((entries) => {
    if (entries.some(({ isIntersecting }) => isIntersecting)) void this.load();
  });

  get #isImage(): boolean {
    return /^image\//i.test(this.file.mediaType);
  }

  get #name(): string {
    return this.file.name ?? this.strings.text(this.#isImage ? 'image' : 'file');
  }

  protected override async load(): Promise<void> {
    const values = await this.fetch([this.file.url]);
    if (!values) return;
    // A backend could give a file the reference of a tool's output, which may hold any address.
    const url = asDataUrl(values[0]);
    if (!url) this.problem = '';
    else if (this.#isImage) this.url = url;
    else save(url, this.#name);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer.disconnect();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has('file') || changed.get('file')?.url === this.file.url) return;
    this.reset();
    this.url = this.#isImage ? asDataUrl(this.recall(this.file.url)) : undefined;
  }

  protected override render(): unknown {
    const { file, url } = this;
    const name = html`<bdi class="ellipsis">${this.#name}</bdi>`;
    const status = this.renderStatus(this.#name);
    if (url) return renderFile({ ...file, url }, this.strings);
    if (this.#isImage) return html`<div class="awaited" part="file">${name}${status}</div>`;
    return html`<div class="file" part="file">
      <button class="chip" @click=${this.load}>${icon(paths.file)}${name}</button>${status}
    </div>`;
  }

  protected override updated(): void {
    this.#observer.disconnect();
    const box = this.querySelector('.awaited');
    if (box && this.share === undefined && this.problem === undefined) this.#observer.observe(box);
  }
}
