import {
  adoptStyles,
  type CSSResult,
  type LitElement,
  type ReactiveController,
  type ReactiveControllerHost,
} from 'lit';
import type * as Bodies from './bodies.js';

/** How long an element stays blank for its code. Any sooner, and its stand-in would flash. */
const patienceMs = 2000;

let bodies: typeof Bodies | undefined;
let loading: Promise<void> | undefined;
let isMissing = false;
const waiting = new Set<ReactiveControllerHost>();

function announce(): void {
  isMissing = !bodies;
  for (const host of waiting) host.requestUpdate();
}

async function load(): Promise<void> {
  const timer = setTimeout(announce, patienceMs);
  try {
    bodies = await import('./bodies.js');
  } catch (error) {
    console.error(error);
  }
  clearTimeout(timer);
  loading = undefined;
  announce();
  waiting.clear();
}

/**
 * Fetches the bodies, once, and says whether they have failed or are overdue, so that the host has
 * to make do without them. It updates the host when they come, or when the answer changes.
 */
export function lacksBodies(host: ReactiveControllerHost): boolean {
  if (!bodies && !isMissing) loading ??= load();
  if (loading) waiting.add(host);
  return isMissing;
}

/** The part of an element that a first paint does not need. */
export interface Body {
  readonly styles: readonly CSSResult[];
  /** Work that the element's `updateComplete` waits for. */
  readonly pending?: Promise<unknown>;
  render(): unknown;
}

/** Gives an element its drawing code and styles, once it first has something to draw. */
export class LazyBody implements ReactiveController {
  /** There is something to draw, but the code for it has failed or is overdue. */
  isMissing = false;
  current: Body | undefined;

  readonly #host: LitElement;
  readonly #create: (loaded: typeof Bodies) => Body;
  readonly #isNeeded: () => boolean;

  constructor(host: LitElement, isNeeded: () => boolean, create: (loaded: typeof Bodies) => Body) {
    this.#host = host;
    this.#isNeeded = isNeeded;
    this.#create = create;
    host.addController(this);
  }

  hostUpdate(): void {
    if (this.current || !this.#isNeeded()) return;
    const host = this.#host;
    this.isMissing = lacksBodies(host);
    if (!bodies) return;
    this.current = this.#create(bodies);
    // After the base styles, and before any that a subclass has added.
    const styles = [...(host.constructor as typeof LitElement).elementStyles];
    styles.splice(1, 0, ...this.current.styles);
    adoptStyles(host.renderRoot as ShadowRoot, styles);
  }

  /** Waits for the host's own updates, for the code, and for the body's work. */
  async complete(updated: () => Promise<boolean>): Promise<boolean> {
    for (;;) {
      const isSettled = await updated();
      const pending = waiting.has(this.#host) ? loading : this.current?.pending;
      if (!pending) return isSettled;
      await pending;
    }
  }
}
