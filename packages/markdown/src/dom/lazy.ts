import type { Drawing } from './drawing.js';

/**
 * A chunk that most messages never need. It should import nothing that the entry does: each shared
 * module splits the entry further, and small files compress worse.
 */
export class Lazy<Module> {
  loaded?: Module;
  readonly #load: () => Promise<Module>;
  readonly #waiting: ((module: Module) => void)[] = [];

  constructor(load: () => Promise<Module>) {
    this.#load = load;
  }

  /** Calls `action` at once if the chunk is there, and else in turn when it has loaded. */
  use(drawing: Drawing, action?: (module: Module) => void): void {
    if (this.loaded) return action?.(this.loaded);
    if (action) this.#waiting.push(action);
    drawing.waitFor(
      this.#load().then((module) => {
        this.loaded = module;
        for (const waiting of this.#waiting.splice(0)) waiting(module);
      }),
    );
  }
}
