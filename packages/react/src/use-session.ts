// Sessions for components: one that a component makes or is given, and one over `useChat`.
import {
  useCallback,
  useEffect,
  useMemo,
  useState,
  useSyncExternalStore,
  type DependencyList,
} from 'react';
import {
  createSession,
  emptyConversation,
  type Host,
  type LiveSession,
  type Runner,
  type Session,
  type SessionOptions,
  type SessionState,
} from '#core';
import { ChatHost, type ChatHelpers } from './chat-host.js';
import { useCommitEffect, useLatest } from './latest.js';

type RunnerOptions = Extract<SessionOptions, { runner: Runner }>;

/** The options of `createSession`. A host comes from a function, so that no render opens one. */
export type SessionSetup =
  | RunnerOptions
  | (Omit<Exclude<SessionOptions, RunnerOptions>, 'host'> & { readonly host: () => Host });

export interface UseSessionOptions<Selected> {
  /** When one of these changes, the session is closed and made again. */
  readonly deps?: DependencyList;
  /**
   * Picks what the component needs, so that it renders only when that changes. It returns a
   * primitive or a piece of the state, and not a new object.
   */
  readonly select?: (state: SessionState) => Selected;
}

/** What the server, and the first render in the browser, see. */
const unopened: SessionState = {
  conversation: emptyConversation,
  connection: 'connecting',
  capabilities: {},
  unsent: [],
  stopping: false,
};

const nothingToStop = (): void => undefined;

/** A session whose callbacks are looked up in the latest setup each time that they are called. */
function openLatest(latest: { readonly current: SessionSetup }): LiveSession {
  const setup = latest.current;
  const now = (): RunnerOptions => latest.current as RunnerOptions;
  const source =
    'host' in setup
      ? { ...setup, host: setup.host() }
      : ({
          ...setup,
          runner: (request, context) => now().runner(request, context),
          prepareRequest: (request) => now().prepareRequest?.(request),
        } satisfies RunnerOptions);
  return createSession({
    ...source,
    onFinish: (reply, conversation) => now().onFinish?.(reply, conversation),
    get tools() {
      return now().tools;
    },
  });
}

/**
 * Follows a session. Given options or a function, it makes one once mounted, and closes it on
 * unmounting; `session` is undefined until then, and on the server. Callbacks in the options see
 * the latest render, while a function is called only once. Given a session, it only reads.
 */
export function useSession<Selected = SessionState, Made extends Session = Session>(
  source: Made | (() => Made) | undefined,
  options?: UseSessionOptions<Selected>,
): { session: Made | undefined; state: Selected };
export function useSession<Selected = SessionState>(
  source: SessionSetup,
  options?: UseSessionOptions<Selected>,
): { session: LiveSession | undefined; state: Selected };
export function useSession<Selected>(
  source: Session | (() => Session) | SessionSetup | undefined,
  { deps = [], select = (state) => state as Selected }: UseSessionOptions<Selected> = {},
): { session: Session | undefined; state: Selected } {
  const [own, setOwn] = useState<Session>();
  const given = source && 'subscribe' in source ? source : undefined;
  const isOwner = !!source && !given;
  const latest = useLatest(source as SessionSetup);

  // In an effect, because React may render and throw the result away, which would leak a socket.
  useEffect(() => {
    if (!isOwner) return undefined;
    const made = typeof source === 'function' ? source() : openLatest(latest);
    setOwn(made);
    return () => {
      setOwn(undefined);
      made.close();
    };
  }, [isOwner, (source as SessionSetup | undefined)?.id, ...deps]);

  const session = isOwner ? own : given;
  const subscribe = useCallback(
    (onPaint: () => void) => session?.subscribe(() => onPaint()) ?? nothingToStop,
    [session],
  );
  const state = useSyncExternalStore(
    subscribe,
    () => select(session?.state ?? unopened),
    () => select(unopened),
  );
  return { session, state };
}

/** A session over what the AI SDK's `useChat` returns, so that the elements can show and drive it. */
export function useChatSession(chat: ChatHelpers): LiveSession {
  // It holds nothing open, so it needs no closing, and can exist from the first render.
  const { host, session } = useMemo(() => {
    const made = new ChatHost(chat);
    return { host: made, session: createSession({ id: chat.id, host: made }) };
  }, [chat.id]);
  useCommitEffect(() => host.follow(chat));
  return session;
}
