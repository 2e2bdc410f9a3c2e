import { property } from 'lit/decorators.js';
import type { PropertyValues } from 'lit';
import type { ToolPart } from '#core';
import { StoredElement, storedStyles } from './stored-element.js';

export type WholeResult = Pick<ToolPart, 'output' | 'liveOutput'>;

/** Fetches the result of a call that holds only an excerpt, once it is wanted or the reader searches. */
export class StoredResult extends StoredElement {
  static override styles = storedStyles;

  @property({ attribute: false }) stored: NonNullable<ToolPart['stored']> = {};
  @property({ attribute: false }) isWanted = false;
  @property({ attribute: false }) onWhole: ((result: WholeResult) => void) | undefined;

  protected override async load(): Promise<void> {
    const { stored } = this;
    const fields = (['output', 'liveOutput'] as const).filter((field) => stored[field]);
    const values = await this.fetch(fields.map((field) => stored[field] ?? ''));
    if (values) this.onWhole?.(Object.fromEntries(fields.map((field, at) => [field, values[at]])));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    window.addEventListener('keydown', this.#onKey, true);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    window.removeEventListener('keydown', this.#onKey, true);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('stored')) this.reset();
    if (this.isWanted && this.isConnected && this.problem === undefined) void this.load();
  }

  protected override render(): unknown {
    return this.isWanted ? this.renderStatus(this.strings.text('toolResult')) : undefined;
  }

  /** The browser's own search can find only what is in the page. */
  readonly #onKey = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => {
    if ((ctrlKey || metaKey) && key?.toLowerCase() === 'f') void this.load();
  };
}
