/** What each file in `contenders/` returns from its `mount(container)`. */
export interface Renderer {
  append(delta: string): void;
  end(): void;
}

export type Mount = (container: HTMLElement) => Renderer | Promise<Renderer>;
