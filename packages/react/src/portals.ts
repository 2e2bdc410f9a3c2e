import {
  Component,
  createElement,
  useMemo,
  useState,
  type ComponentType,
  type ReactNode,
} from 'react';
import { createPortal } from 'react-dom';
import type { CustomPart, Message } from '#core';
import type { Renderer, Renderers, ToolCall } from '#elements';

export interface ToolProps {
  readonly call: ToolCall;
}

export interface DataProps {
  readonly part: CustomPart;
}

export interface MessageProps {
  readonly message: Message;
}

/** Components that draw in portals, so that they keep the application's context. */
export interface ReactRenderers {
  /** By the tool's name. */
  readonly tools?: Readonly<Record<string, ComponentType<ToolProps>>>;
  /** By the name of a `custom` part. */
  readonly data?: Readonly<Record<string, ComponentType<DataProps>>>;
  /** Above each message. */
  readonly header?: ComponentType<MessageProps>;
  /** Beneath each message, and above its actions. */
  readonly footer?: ComponentType<MessageProps>;
}

type ViewProps = ToolProps | DataProps | MessageProps;
type Shown = { readonly key: string; readonly name: string } & ViewProps;

/** React reports the error. This keeps it from unmounting the chat, and tries each newer value. */
class Boundary extends Component<{ shown: Shown; children?: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidUpdate(before: { shown: Shown }): void {
    if (this.state.failed && before.shown !== this.props.shown) this.setState({ failed: false });
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children;
  }
}

function viewOf(shown: Shown, { tools, data, header, footer }: ReactRenderers): ReactNode {
  if ('message' in shown) {
    const view = shown.name === 'header' ? header : footer;
    return view && createElement(view, { message: shown.message });
  }
  if ('call' in shown) {
    const view = tools?.[shown.name];
    return view && createElement(view, { call: shown.call });
  }
  const view = data?.[shown.name];
  return view && createElement(view, { part: shown.part });
}

let mountCount = 0;

/** Gives the `renderers` for an element, and the portals to render beside it. */
export function usePortals(components: ReactRenderers = {}): {
  renderers: Renderers | undefined;
  views: ReactNode;
} {
  const [mounts, setMounts] = useState<ReadonlyMap<HTMLElement, Shown>>(new Map());
  const toolNames = Object.keys(components.tools ?? {});
  const dataNames = Object.keys(components.data ?? {});
  const messageNames = (['header', 'footer'] as const).filter((name) => components[name]);

  // Keyed by the names alone, so that an object written inline remounts nothing.
  const renderers = useMemo(() => {
    if (toolNames.length + dataNames.length + messageNames.length === 0) return undefined;
    function renderersFor<Value>(
      names: string[],
      toProps: (value: Value) => ViewProps,
    ): Record<string, Renderer<Value>> {
      const rendererFor =
        (name: string): Renderer<Value> =>
        (container, first) => {
          const key = String(mountCount++);
          const update = (value: Value): void =>
            setMounts((all) => new Map(all).set(container, { key, name, ...toProps(value) }));
          const dispose = (): void =>
            setMounts((all) => new Map([...all].filter(([other]) => other !== container)));
          update(first);
          return { update, dispose };
        };
      return Object.fromEntries(names.map((name) => [name, rendererFor(name)]));
    }
    return {
      tools: renderersFor(toolNames, (call: ToolCall) => ({ call })),
      data: renderersFor(dataNames, (part: CustomPart) => ({ part })),
      ...renderersFor(messageNames, (message: Message) => ({ message })),
    };
  }, [JSON.stringify([toolNames, dataNames, messageNames])]);

  const views = [...mounts].map(([container, shown]) =>
    createPortal(
      createElement(Boundary, { shown }, viewOf(shown, components)),
      container,
      shown.key,
    ),
  );
  return { renderers, views };
}
