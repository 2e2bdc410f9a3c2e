import { createElement } from './nodes.js';
import type { Drawing } from './drawing.js';
import type { FenceTarget } from './fence-view.js';

type CustomTargetFactory = (drawing: Drawing, onFailure: (error: unknown) => void) => FenceTarget;

/** The application's own targets, by language in lower case. */
export const customTargets = new Map<string, CustomTargetFactory>();

/** A fence as it stands now. */
export interface Fence {
  /** All of its code so far. */
  code: string;
  /** Whether more code may come. */
  streaming: boolean;
}

/**
 * Draws one fence into a container, which is a light DOM child of the `<stream-message>`.
 * If the renderer or its `update` throws or rejects, the fence shows as code instead.
 */
export type FenceRenderer = (container: HTMLElement) => {
  update(fence: Fence): void | Promise<void>;
  dispose?(): void;
};

/**
 * Has fences of one language drawn by the application, in messages drawn from now on.
 * Returns a function that undoes it.
 */
export function registerFenceRenderer(language: string, renderer: FenceRenderer): () => void {
  const key = language.toLowerCase();
  const factory: CustomTargetFactory = (drawing, onFailure) =>
    customTarget(renderer, drawing, onFailure);
  customTargets.set(key, factory);
  return () => void (customTargets.get(key) === factory && customTargets.delete(key));
}

let slotCount = 0;

function customTarget(
  renderer: FenceRenderer,
  { host }: Drawing,
  onFailure: (error: unknown) => void,
): FenceTarget {
  const name = `fence-${++slotCount}`;
  const container = createElement('div', { slot: name });
  let mounted: ReturnType<FenceRenderer> | undefined;
  let code = '';
  let streaming: boolean | undefined;
  const update = async (): Promise<void> => {
    if (!mounted) host.append(container);
    mounted ??= renderer(container);
    await mounted.update({ code: code.replace(/\n$/, ''), streaming: streaming === true });
  };
  return {
    element: createElement('slot', { name }),
    write({ text, replaces }, { closed }) {
      if ((replaces ? text === code : !text) && streaming === !closed) return;
      code = replaces ? text : code + text;
      streaming = !closed;
      update().catch(onFailure);
    },
    dispose() {
      container.remove();
      try {
        mounted?.dispose?.();
      } catch (error) {
        console.error('liveturn: a fence renderer failed to dispose.', error);
      }
    },
  };
}
