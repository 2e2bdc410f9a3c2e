import type { Definitions } from '../definitions.js';
import type { Alert } from '../blocks/block.js';
import { LabelUses } from './label-uses.js';
import { setAttribute } from './nodes.js';
import type { FenceTarget, FenceView, FenceWanted } from './fence-view.js';
import type { InlineView } from './inline-view.js';

type StringKey =
  'loadImage' | 'taskDone' | 'taskNotDone' | 'footnote' | 'footnoteBack' | `${Alert}Alert`;
type Values = Record<string, string>;

/** Gives the names that screen readers say, in the page's language. */
interface StringsController {
  text(key: StringKey, values: Values): string;
}

/**
 * A module that a plain reply does not need. The result calls `use` with it: at once if it has
 * loaded, and otherwise when it has, in the order of the calls. After a failure, the next call
 * tries again.
 */
export function onDemand<Module>(
  load: () => Promise<Module>,
): (drawing: Drawing, use: (module: Module) => void) => void {
  let loaded: Module | undefined;
  let loading: Promise<Module> | undefined;
  return (drawing, use) => {
    if (loaded) return use(loaded);
    loading ??= load().finally(() => (loading = undefined));
    drawing.waitFor(loading.then((module) => use((loaded = module))));
  };
}

/** What the views of one message share. */
export class Drawing {
  streaming = false;
  foldCode = 0;
  /** Lets whoever has added nodes to an element's text take them out before that is drawn again. */
  beforeRedraw?: (parent: Element) => void;
  /** Text that looked for a link definition or a footnote, which may come much later. */
  readonly dependents = new Set<InlineView>();
  readonly uses = new LabelUses();
  readonly fences = new Set<FenceView>();
  /** Fences that may have an update of their own under way. */
  readonly touched = new Set<FenceView>();
  readonly loads = new Set<Promise<void>>();
  readonly #labels = new WeakMap<Element, [StringKey, Values]>();
  readonly #strings: StringsController;

  constructor(
    readonly host: HTMLElement,
    public definitions: Definitions,
    strings: StringsController,
    readonly fenceTarget: (wanted: FenceWanted, drawing: Drawing) => FenceTarget,
    /** Makes the controls that follow a finished table. */
    readonly tableActions: (table: HTMLTableElement, drawing: Drawing) => HTMLElement,
  ) {
    this.#strings = strings;
  }

  /** Makes `updateComplete` wait for work that goes on after the update, such as an import. */
  waitFor(work: Promise<void>): void {
    const load: Promise<void> = work
      .catch((error: unknown) => console.warn('liveturn: a module did not load.', error))
      .finally(() => this.loads.delete(load));
    this.loads.add(load);
  }

  /** Names an element for screen readers. */
  label<Labelled extends Element>(
    element: Labelled,
    key: StringKey,
    values: Values = {},
  ): Labelled {
    this.#labels.set(element, [key, values]);
    setAttribute(element, 'aria-label', this.#strings.text(key, values));
    return element;
  }

  /** Puts every name into the current language. */
  relabel(): void {
    for (const element of this.host.shadowRoot?.querySelectorAll('[aria-label]') ?? []) {
      const label = this.#labels.get(element);
      if (label) this.label(element, ...label);
    }
  }
}
