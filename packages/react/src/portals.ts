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
import type { RendererHandle, Renderers, ToolCall, ToolRendererContext } from '#elements';

export interface ToolProps {
  readonly call: ToolCall;
}

/** All that a tool's component gets. */
export interface ToolCardProps extends ToolProps, Pick<ToolRendererContext, 'session' | 'answer'> {}

export interface DataProps {
  readonly part: CustomPart;
}

export interface MessageProps {
  readonly message: Message;
}

/** Components that draw in portals, so that they keep the application's context. */
export interface ReactRenderers {
  /** By the tool's name. */
  readonly tools?: Readonly<Record<string, ComponentType<ToolCardProps>>>;
  /** The tools whose component answers its call, so that the default approval card steps aside. */
  readonly answers?: readonly string[];
  /** The tools whose component takes the place of the call's line too. */
  readonly replacesRow?: readonly string[];
  /** By the name of a `custom` part. */
  readonly data?: Readonly<Record<string, ComponentType<DataProps>>>;
  /** Above each message. */
  readonly header?: ComponentType<MessageProps>;
  /** Beneath each message, and above its actions. */
  readonly footer?: ComponentType<MessageProps>;
}

type ViewProps = ToolCardProps | DataProps | MessageProps;
type Shown = {
  readonly key: string;
  readonly name: string;
  setFailed?(hasFailed: boolean): void;
} & ViewProps;

/** React reports the error. This keeps it from unmounting the chat, and tries each newer value. */
class Boundary extends Component<{ shown: Shown; children?: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidCatch(): void {
    this.props.shown.setFailed?.(true);
  }

  override componentDidUpdate(before: { shown: Shown }, was: { failed: boolean }): void {
    if (was.failed && !this.state.failed) this.props.shown.setFailed?.(false);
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
    const { call, session, answer } = shown;
    return view && createElement(view, { call, session, answer });
  }
  const view = data?.[shown.name];
  return view && createElement(view, { part: shown.part });
}

type AnyRenderer<Value, Context> = (
  container: HTMLElement,
  value: Value,
  context: Context,
) => RendererHandle<Value>;

let mountCount = 0;

/** Gives the `renderers` for an element, and the portals to render beside it. */
export function usePortals(components: ReactRenderers = {}): {
  renderers: Renderers | undefined;
  views: ReactNode;
} {
  const [mounts, setMounts] = useState<ReadonlyMap<HTMLElement, Shown>>(new Map());
  const { answers, replacesRow } = components;
  const toolNames = Object.keys(components.tools ?? {});
  const dataNames = Object.keys(components.data ?? {});
  const messageNames = (['header', 'footer'] as const).filter((name) => components[name]);

  // Keyed by the names alone, so that an object written inline remounts nothing.
  const renderers = useMemo(() => {
    if (toolNames.length + dataNames.length + messageNames.length === 0) return undefined;
    function renderersFor<Value, Context = void>(
      names: string[],
      toProps: (value: Value, context: Context) => ViewProps,
    ): Record<string, AnyRenderer<Value, Context>> {
      const rendererFor =
        (name: string): AnyRenderer<Value, Context> =>
        (container, first, context) => {
          const key = String(mountCount++);
          const update = (value: Value): void => {
            const shown = { key, name, ...toProps(value, context) };
            setMounts((all) => new Map(all).set(container, shown));
          };
          const dispose = (): void =>
            setMounts((all) => new Map([...all].filter(([other]) => other !== container)));
          update(first);
          return { update, dispose };
        };
      return Object.fromEntries(names.map((name) => [name, rendererFor(name)]));
    }
    return {
      replacesRow,
      tools: renderersFor(toolNames, (call: ToolCall, context: ToolRendererContext) => ({
        call,
        session: context.session,
        setFailed: context.setFailed,
        // Reading `context.answer` is what sends the default card away.
        answer: answers?.includes(call.name) ? context.answer : (given) => context.answer(given),
      })),
      data: renderersFor(dataNames, (part: CustomPart) => ({ part })),
      ...renderersFor(messageNames, (message: Message) => ({ message })),
    };
  }, [JSON.stringify([toolNames, dataNames, messageNames, answers, replacesRow])]);

  const views = [...mounts].map(([container, shown]) =>
    createPortal(
      createElement(Boundary, { shown }, viewOf(shown, components)),
      container,
      shown.key,
    ),
  );
  return { renderers, views };
}
