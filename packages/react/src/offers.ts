// How components offer context and tools to an agent. The component that knows the cart is seldom
// inside the chat, so one that is inside no chat reaches every chat on the page.
import {
  createContext,
  useContext,
  useEffect,
  useMemo,
  useRef,
  useState,
  type RefObject,
} from 'react';
import type { ContextSource, LiveSession, PageTool } from '#core';
import { useLatest } from './latest.js';

/** A session, or an element that passes things on to whichever session it shows. */
export type Recipient = Pick<LiveSession, 'provide' | 'addTool'>;

export interface OfferOptions {
  /** Only this session gets it, and nothing does while this is undefined. */
  readonly session?: Recipient | undefined;
  /** False withdraws it. */
  readonly enabled?: boolean;
}

/** Hands something to a recipient, and returns how to take it back. */
type Offer = (recipient: Recipient) => () => void;

export const ChatAround = createContext<RefObject<Recipient | null> | undefined>(undefined);

/** Only effects fill these, so requests on a server share nothing through them. */
const pageOffers = new Set<Offer>();
const chats = new Map<Recipient, Map<Offer, () => void>>();

/** Gives a chat what the rest of the page offers, until the returned function is called. */
export function joinPage(chat: Recipient): () => void {
  const taken = new Map([...pageOffers].map((offer) => [offer, offer(chat)]));
  chats.set(chat, taken);
  return () => {
    chats.delete(chat);
    taken.forEach((takeBack) => takeBack());
  };
}

function offerToPage(offer: Offer): () => void {
  for (const [chat, taken] of chats) taken.set(offer, offer(chat));
  pageOffers.add(offer);
  return () => {
    pageOffers.delete(offer);
    for (const taken of chats.values()) {
      taken.get(offer)?.();
      taken.delete(offer);
    }
  };
}

function useOffer(offer: Offer, options: OfferOptions): void {
  const around = useContext(ChatAround);
  const { session, enabled = true } = options;
  const isForSession = 'session' in options;
  useEffect(() => {
    if (!enabled) return undefined;
    if (isForSession) return session && offer(session);
    return around?.current ? offer(around.current) : offerToPage(offer);
  }, [offer, enabled, isForSession, session, around]);
}

/**
 * Tells the agent a value, as it is at each request, for as long as the component is mounted. It
 * goes to the `AgentChat` or `AgentSession` around the component, or else to each one on the page.
 */
export function useAgentContext(source: ContextSource, options: OfferOptions = {}): void {
  const latest = useLatest(source.value);
  const { description } = source;
  const offer = useMemo((): Offer => {
    const value = (): unknown =>
      typeof latest.current === 'function' ? latest.current() : latest.current;
    const entry = { description, value };
    return (recipient) => recipient.provide(entry);
  }, [description]);
  useOffer(offer, options);
}

/** Gives a function that resolves once React has drawn the updates so far, or has unmounted this. */
function useNextCommit(): () => Promise<void> {
  const [count, setCount] = useState(0);
  const waiting = useRef<(() => void)[] | undefined>(undefined);
  useEffect(() => {
    const resolvers = (waiting.current = [] as (() => void)[]);
    return () => {
      waiting.current = undefined;
      resolvers.forEach((resolve) => resolve());
    };
  }, [count]);
  return () =>
    new Promise((resolve) => {
      if (!waiting.current) return resolve();
      waiting.current.push(resolve);
      setCount((before) => before + 1);
    });
}

/**
 * Offers the agent a tool, and runs its calls with the latest render's `run`, for as long as the
 * component is mounted. It reaches the same chats as `useAgentContext` does.
 */
export function useAgentTool<Input = Record<string, unknown>>(
  tool: PageTool<Input>,
  options: OfferOptions = {},
): void {
  const latest = useLatest(tool);
  const nextCommit = useNextCommit();
  const offer = useMemo((): Offer => {
    const run: PageTool<Input>['run'] = async (input, context) => {
      try {
        return await latest.current.run(input, context);
      } finally {
        // The next call, and the context of the next request, must see the state that it has set.
        await nextCommit();
      }
    };
    return (recipient) => recipient.addTool({ ...tool, run });
  }, [tool.name, tool.description, JSON.stringify(tool.parameters)]);
  useOffer(offer, options);
}
