/** Counts the runs of text that refer to each link label, and tells those who watch one of changes. */
export class LabelUses {
  readonly #counts = new Map<string, number>();
  readonly #watchers = new Map<string, Set<() => void>>();
  readonly #touched = new Set<string>();

  has(label: string): boolean {
    return this.#counts.has(label);
  }

  count(labels: Iterable<string>, step: 1 | -1): void {
    for (const label of labels) {
      this.#touched.add(label);
      const count = (this.#counts.get(label) ?? 0) + step;
      if (count > 0) this.#counts.set(label, count);
      else this.#counts.delete(label);
    }
  }

  /** Returns a function that stops watching. */
  watch(label: string, watcher: () => void): () => void {
    const watchers = this.#watchers.get(label) ?? new Set();
    this.#watchers.set(label, watchers.add(watcher));
    return () =>
      void (watchers.delete(watcher) && watchers.size === 0 && this.#watchers.delete(label));
  }

  /** Called after each drawing, so that a use which goes and comes back within it changes nothing. */
  tellWatchers(): void {
    for (const label of this.#touched)
      for (const watcher of this.#watchers.get(label) ?? []) watcher();
    this.#touched.clear();
  }
}
