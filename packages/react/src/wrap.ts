import { LitElement } from 'lit';
import {
  Fragment,
  createElement,
  forwardRef,
  useEffect,
  useImperativeHandle,
  useRef,
  type ForwardRefExoticComponent,
  type HTMLAttributes,
  type RefAttributes,
  type RefObject,
} from 'react';
import type * as kit from '#elements';
import { useCommitEffect } from './latest.js';
import { ChatAround, joinPage, type Recipient } from './offers.js';
import { usePortals, type ReactRenderers } from './portals.js';

interface Listeners {
  onSend?: (event: kit.SendEvent) => void;
  onStop?: (event: kit.StopEvent) => void;
  onAnswer?: (event: kit.AnswerEvent) => void;
  onCommand?: (event: kit.CommandEvent) => void;
  onFeedback?: (event: kit.FeedbackEvent) => void;
  onLink?: (event: kit.LinkEvent) => void;
  onPause?: (event: kit.PauseEvent) => void;
  onSession?: (event: kit.SessionEvent) => void;
  onToggle?: (event: kit.DisclosureEvent) => void;
  onExclude?: (event: kit.ExcludeEvent) => void;
  onReturn?: (event: kit.ReturnEvent) => void;
}

const eventTypes: Record<keyof Listeners, string> = {
  onSend: 'lt-send',
  onStop: 'lt-stop',
  onAnswer: 'lt-answer',
  onCommand: 'lt-command',
  onFeedback: 'lt-feedback',
  onLink: 'lt-link',
  onPause: 'lt-pause',
  onSession: 'lt-session',
  onToggle: 'lt-toggle',
  onExclude: 'lt-exclude',
  onReturn: 'lt-return',
};

/** Named, because without `strictNullChecks` a property such as `upload` has a method's type. */
type Method =
  | 'addTool'
  | 'appendText'
  | 'insertText'
  | 'jumpToLatest'
  | 'provide'
  | 'stopOnEscape'
  | 'toggleDetails';

type Properties<Element> = {
  [Name in Exclude<keyof Element, keyof LitElement | Method>]?: Name extends 'renderers'
    ? ReactRenderers
    : Element[Name];
};

/** A component that takes an element's properties, its events and any HTML attribute. */
export type Wrapper<Element, Events extends keyof Listeners = never> = ForwardRefExoticComponent<
  Properties<Element> &
    Pick<Listeners, Events> &
    Omit<HTMLAttributes<Element>, keyof Properties<Element> | keyof Listeners> &
    RefAttributes<Element>
>;

type Values = Record<string, unknown>;

/**
 * Sets only what changed, so that a render undoes nothing that the reader or the element did, such
 * as a draft or a session opened for `src`. A prop that goes away gives the default back.
 */
function assign(element: LitElement, before: Values, after: Values): void {
  for (const name of Object.keys({ ...before, ...after })) {
    if (Object.is(before[name], after[name])) continue;
    const value =
      after[name] === undefined
        ? Reflect.get(document.createElement(element.localName), name)
        : after[name];
    Reflect.set(element, name, value);
  }
}

export function wrap<Element extends LitElement, Events extends keyof Listeners>(
  tag: string,
  elementClass: new () => Element,
): Wrapper<Element, Events> {
  const isProperty = (name: string): boolean =>
    name in elementClass.prototype && !(name in LitElement.prototype);

  const holdsSession = 'addTool' in elementClass.prototype;

  const component = forwardRef<Element, Values>(({ renderers, className, ...props }, ref) => {
    const element = useRef<Element>(null);
    const committed = useRef<{ properties: Values; props: Values }>({ properties: {}, props: {} });
    const portals = usePortals(renderers as ReactRenderers | undefined);

    const properties: Values = { renderers: portals.renderers };
    // React 18 does not translate `className` for a custom element.
    const attributes: Values = { class: className };
    for (const [name, value] of Object.entries(props)) {
      if (isProperty(name)) properties[name] = value;
      else if (!(name in eventTypes)) attributes[name] = value;
    }

    // What `preload.css` needs to know of a dock before any script has run.
    if (tag === 'agent-dock' && typeof document === 'undefined')
      Object.assign(attributes, { mode: props.mode, open: props.open ? '' : undefined });

    useCommitEffect(() => {
      if (element.current) assign(element.current, committed.current.properties, properties);
      committed.current = { properties, props };
    });
    useCommitEffect(() => {
      const listening = new AbortController();
      for (const [name, type] of Object.entries(eventTypes)) {
        const listener = (event: Event): void =>
          (committed.current.props[name] as EventListener | undefined)?.(event);
        element.current?.addEventListener(type, listener, { signal: listening.signal });
      }
      return () => listening.abort();
    }, []);
    useImperativeHandle(ref, () => element.current as Element, []);
    const chat = element as RefObject<Recipient | null>;
    useEffect(() => (holdsSession && chat.current ? joinPage(chat.current) : undefined), []);

    // An element that is defined before hydration may already have reflected a property.
    const view = createElement(tag, {
      ...attributes,
      ref: element,
      suppressHydrationWarning: true,
    });
    return holdsSession
      ? createElement(ChatAround.Provider, { value: chat }, view, portals.views)
      : createElement(Fragment, null, view, portals.views);
  });
  component.displayName = tag;
  return component as unknown as Wrapper<Element, Events>;
}
