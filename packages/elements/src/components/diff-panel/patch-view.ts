import { createElement } from '#markdown';
import { PatchParser, type FilePatch } from '#patch';
import { FileView } from './file-view.js';
import { GroupedList } from './line-element.js';
import type { Look, Settings } from './headers.js';

/** A long patch that comes at once is drawn over several frames, so that the page stays alive. */
const linesPerPass = 150;
/** A file's frame costs about as much as this many lines. */
const linesPerFile = 3;

const frameMs = 16;

/** Whom a view draws for. `redraw` asks it to call `draw` again. */
export type Owner = Omit<Settings, keyof Look>;

/** A selection keeps to the side that it starts on: styles make the other one unselectable. */
function chooseSide({ currentTarget, clientX, button, shiftKey }: PointerEvent): void {
  if (button !== 0 || shiftKey) return;
  const area = currentTarget as HTMLElement;
  const { left, width } = area.getBoundingClientRect();
  area.dataset.side = clientX < left + width / 2 ? 'old' : 'new';
}

/** Parses a patch as it arrives, and draws its files. The cost of a pass follows what is new. */
export class PatchView {
  readonly element = createElement('div', { dir: 'ltr', class: 'patch' });
  /** The files that have been drawn. */
  readonly views: FileView[] = [];
  hasEnded = false;
  /** Set while there is more to draw. It settles once the owner has been asked for that. */
  nextPass: Promise<void> | undefined;
  readonly #preamble = new GroupedList('preamble');
  readonly #list = new GroupedList('files');
  readonly #settings: Settings;
  /** The widest line of any file that has two sides, in characters. */
  #width = 0;
  readonly #parser = new PatchParser();
  readonly #stale = new Set<number>();
  /** The totals of the files that can no longer grow. */
  readonly #counted = { files: 0, added: 0, removed: 0 };

  constructor(owner: Owner) {
    this.#settings = { ...owner, fold: 0, selectable: false, excluded: [], locale: '' };
    this.element.append(this.#preamble.element, this.#list.element);
    this.element.addEventListener('pointerdown', chooseSide);
  }

  get files(): readonly FilePatch[] {
    return this.#parser.files;
  }

  get totals(): { added: number; removed: number } {
    const last = this.files.at(-1);
    const { added, removed } = this.#counted;
    return { added: added + (last?.added ?? 0), removed: removed + (last?.removed ?? 0) };
  }

  write(text: string, isEnd: boolean): void {
    const { files } = this;
    const counted = this.#counted;
    this.#parser.write(text);
    if (isEnd) this.#parser.end();
    this.hasEnded = isEnd;
    for (const [offset, file] of files.slice(counted.files).entries()) {
      this.#stale.add(counted.files + offset);
      if (file === files.at(-1)) break;
      counted.added += file.added;
      counted.removed += file.removed;
    }
    counted.files = Math.max(files.length - 1, 0);
  }

  /** Marks everything for drawing, if this is another look. */
  restyle(look: Look): void {
    const keys = Object.keys(look) as (keyof Look)[];
    if (keys.every((key) => look[key] === this.#settings[key])) return;
    Object.assign(this.#settings, look);
    this.views.forEach((view, index) => {
      view.refresh();
      this.#stale.add(index);
    });
  }

  /** Whether it has two sides, and columns of so many characters would wrap none of its lines. */
  fits(columnWidth: number): boolean {
    return this.#width > 0 && this.#width <= columnWidth;
  }

  /** Makes one pass, or draws every file `atOnce`. It takes two columns if it fits `columnWidth`. */
  draw(columnWidth: number, atOnce = false): void {
    let budget = (atOnce ? Infinity : linesPerPass) - this.#drawPreamble();
    for (const index of this.#stale) {
      const file = this.files[index];
      if (!file || budget <= 0) break;
      const view = this.views[index] ?? this.#addView(file, index);
      const isGrowing = !this.hasEnded && index === this.files.length - 1;
      const partial = isGrowing ? this.#parser.partialLine : undefined;
      budget -= view.draw(budget, isGrowing, partial) + linesPerFile;
      this.#width = Math.max(this.#width, view.width);
      if (view.isCurrent) this.#stale.delete(index);
    }
    this.element.classList.toggle('split', this.fits(columnWidth));
    if (this.#stale.size === 0 && this.#preamble.length >= this.#parser.preamble.length) return;
    this.nextPass ??= new Promise((resolve) => setTimeout(resolve, frameMs)).then(() => {
      this.nextPass = undefined;
      if (this.element.isConnected) this.#settings.redraw();
    });
  }

  #drawPreamble(): number {
    const { length } = this.#preamble;
    const lines = this.#parser.preamble.slice(length, length + linesPerPass);
    for (const text of lines) {
      const line = createElement('div');
      line.append(text);
      this.#preamble.push(line);
    }
    return lines.length;
  }

  #addView(file: FilePatch, index: number): FileView {
    const view = new FileView(file, index, this.#settings, () => {
      this.#stale.add(index);
      this.#settings.redraw();
    });
    this.views.push(view);
    this.#list.push(view.element);
    return view;
  }
}
