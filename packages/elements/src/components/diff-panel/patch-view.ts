import { createElement } from '#markdown';
import { PatchParser, type FilePatch } from '#patch';
import { FileView } from './file-view.js';
import { GroupedList } from './line-element.js';
import type { Settings } from './headers.js';

/** A long patch that comes at once is drawn over several frames, so that the page stays alive. */
const linesPerPass = 150;
/** A file's frame costs about as much as this many lines. */
const linesPerFile = 3;

/** Parses a patch as it arrives, and draws its files. The cost of a pass follows what is new. */
export class PatchView {
  readonly preamble = new GroupedList('preamble');
  readonly list = new GroupedList('files');
  hasEnded = false;
  readonly #parser = new PatchParser();
  readonly #views: FileView[] = [];
  readonly #stale = new Set<number>();
  /** The totals of the files that can no longer grow. */
  readonly #counted = { files: 0, added: 0, removed: 0 };

  constructor(private readonly settings: Settings) {}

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

  /** Marks everything for drawing, after a change of settings. */
  refresh(): void {
    this.#views.forEach((view, index) => {
      view.refresh();
      this.#stale.add(index);
    });
  }

  /** Makes one pass, or draws every file `atOnce`. Returns whether another pass is needed. */
  draw(atOnce = false): boolean {
    let budget = (atOnce ? Infinity : linesPerPass) - this.#drawPreamble();
    for (const index of this.#stale) {
      const file = this.files[index];
      if (!file || budget <= 0) break;
      const view = this.#views[index] ?? this.#addView(file, index);
      const isGrowing = !this.hasEnded && index === this.files.length - 1;
      const partial = isGrowing ? this.#parser.partialLine : undefined;
      budget -= view.draw(budget, isGrowing, partial) + linesPerFile;
      if (view.isCurrent) this.#stale.delete(index);
    }
    return this.#stale.size > 0 || this.preamble.length < this.#parser.preamble.length;
  }

  #drawPreamble(): number {
    const { length } = this.preamble;
    const lines = this.#parser.preamble.slice(length, length + linesPerPass);
    for (const text of lines) {
      const line = createElement('div');
      line.append(text);
      this.preamble.push(line);
    }
    return lines.length;
  }

  #addView(file: FilePatch, index: number): FileView {
    const view = new FileView(file, index, this.settings, () => {
      this.#stale.add(index);
      this.settings.redraw();
    });
    this.#views.push(view);
    this.list.push(view.element);
    return view;
  }
}
