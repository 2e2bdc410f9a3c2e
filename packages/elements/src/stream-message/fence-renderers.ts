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

const renderers = new Map<string, FenceRenderer>();

/**
 * Has fences of one language drawn by the application, in messages drawn from now on.
 * Returns a function that undoes it.
 */
export function registerFenceRenderer(language: string, renderer: FenceRenderer): () => void {
  const key = language.toLowerCase();
  renderers.set(key, renderer);
  return () => void (renderers.get(key) === renderer && renderers.delete(key));
}

export const fenceRendererFor = (language: string): FenceRenderer | undefined =>
  renderers.get(language.toLowerCase());
