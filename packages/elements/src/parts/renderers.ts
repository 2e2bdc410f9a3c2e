import { nothing, type ElementPart } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import type { Answer, CustomPart, Message, Session } from '#core';
import type { ToolCall } from '../components/tool-row/describe.js';

export interface RendererHandle<Value> {
  /** Shows a newer value. Without it, the view is disposed of and made again. */
  update?(value: Value): void;
  dispose?(): void;
}

/** Draws into a container in the page's own DOM, where the page's CSS and framework reach it. */
export type Renderer<Value> = (
  container: HTMLElement,
  value: Value,
) => RendererHandle<Value> | undefined;

/** What a tool's renderer gets besides the call. */
export interface ToolRendererContext {
  /** Undefined outside a session. */
  readonly session: Session | undefined;
  /**
   * Answers what the call waits for, and resolves to whether that counted. It never rejects. A
   * renderer that takes this function takes the place of the default approval card.
   */
  readonly answer: (answer: Answer) => Promise<boolean>;
  /** For a view that fails outside the renderer's own calls: the kit's views return meanwhile. */
  readonly setFailed: (hasFailed: boolean) => void;
}

/** While the call's state is `input-streaming`, its `input` is as much as has come. */
export type ToolRenderer = (
  container: HTMLElement,
  call: ToolCall,
  // Always one. As a list, it still lets an application call a renderer with two arguments.
  ...context: ToolRendererContext[]
) => RendererHandle<ToolCall> | undefined;

/** An application's own views. One that throws is reported, and harms nothing else. */
export interface Renderers {
  /** By the tool's name. The view sits beneath the call's line. */
  readonly tools?: Readonly<Record<string, ToolRenderer>>;
  /** The tools whose view takes the place of the call's line too, except in a verbose chat. */
  readonly replacesRow?: readonly string[];
  /** By the name of a `custom` part. */
  readonly data?: Readonly<Record<string, Renderer<CustomPart>>>;
  /** Above each message. */
  readonly header?: Renderer<Message>;
  /** Beneath each message, and above its actions. */
  readonly footer?: Renderer<Message>;
}

/** The name comes from a model, and `constructor` must not find anything. */
export function rendererFor<Found>(
  renderers: Readonly<Record<string, Found>> | undefined,
  { name }: { readonly name: string },
): Found | undefined {
  return renderers && Object.hasOwn(renderers, name) ? renderers[name] : undefined;
}

const passesRenderers = /^(agent-chat|chat-transcript|chat-message|tool-row)$/;
let slotCount = 0;

/** The element of the kit that has drawn this node, if it is one that passes renderers down. */
export function hostOf(node: Node): Element | undefined {
  const root = node.getRootNode();
  return root instanceof ShadowRoot && passesRenderers.test(root.host.localName)
    ? root.host
    : undefined;
}

/** The session that an element around this node was given. A transcript may have one that no context provides. */
export function ownSessionOf(node: Node): Session | undefined {
  for (let host = hostOf(node); host; host = hostOf(host)) {
    if ('session' in host && host.session) return host.session as Session;
  }
  return undefined;
}

/**
 * Makes a child of the outermost element of the kit, and a slot in each element between that
 * passes it down to `slot`. Returns all that it added, with the container last.
 */
function openPortal(slot: HTMLSlotElement): HTMLElement[] {
  const name = (slot.name = `renderer-${slotCount++}`);
  const added: HTMLElement[] = [];
  for (let host = hostOf(slot); host; host = hostOf(host)) {
    const child = hostOf(host)
      ? Object.assign(document.createElement('slot'), { name })
      : document.createElement('div');
    child.slot = name;
    added.push(host.appendChild(child));
  }
  return added;
}

type Arguments<Value> = [renderer: Renderer<Value>, value: Value, onFailure?: () => void];

class MountDirective extends AsyncDirective {
  #slot: HTMLSlotElement | undefined;
  #wanted: Arguments<unknown> | undefined;
  #shown: Arguments<unknown> | undefined;
  #handle: RendererHandle<unknown> | undefined;
  #portal: HTMLElement[] = [];

  override update({ element }: ElementPart, wanted: Arguments<never>): unknown {
    this.#slot = element as HTMLSlotElement;
    this.#wanted = wanted as unknown as Arguments<unknown>;
    this.reconnected();
    return nothing;
  }

  render(...wanted: [Renderer<never>, unknown, (() => void)?]): unknown {
    return wanted;
  }

  protected override reconnected(): void {
    // A new slot joins its shadow root only after this render, and a framework may be in its own.
    queueMicrotask(() => this.#isolate(() => this.#show()));
  }

  protected override disconnected(): void {
    const handle = this.#handle;
    const portal = this.#portal;
    this.#handle = this.#shown = undefined;
    this.#portal = [];
    queueMicrotask(() => {
      this.#isolate(() => handle?.dispose?.());
      for (const element of portal) element.remove();
    });
  }

  #show(): void {
    if (!this.isConnected || !this.#slot || !this.#wanted) return;
    const [renderer, value] = this.#wanted;
    const [shownRenderer, shownValue] = this.#shown ?? [];
    if (renderer === shownRenderer && value === shownValue) return;
    if (renderer === shownRenderer && this.#handle?.update) {
      this.#shown = this.#wanted;
      return this.#handle.update(value);
    }
    this.disconnected();
    this.#shown = this.#wanted;
    this.#portal = openPortal(this.#slot);
    const container = this.#portal.at(-1);
    if (container) this.#handle = renderer(container, value);
  }

  #isolate(callRenderer: () => void): void {
    try {
      callRenderer();
    } catch (error) {
      console.error('liveturn: a custom renderer threw.', error);
      this.#wanted?.[2]?.();
    }
  }
}

/** Shows a renderer's view in the `slot` element that this is placed on. */
export const mountRenderer: <Value>(...values: Arguments<Value>) => unknown =
  directive(MountDirective);
