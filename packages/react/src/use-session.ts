import { useCallback, useEffect, useState, useSyncExternalStore, type DependencyList } from 'react';
import { emptyConversation, type Session, type SessionState } from '#core';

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

/**
 * Follows a session. Given a function, it calls that once mounted, and closes the result on
 * unmounting; `session` is undefined until then, and on the server. Given a session, it only reads.
 */
export function useSession<Selected = SessionState>(
  source: Session | (() => Session) | undefined,
  { deps = [], select = (state) => state as Selected }: UseSessionOptions<Selected> = {},
): { session: Session | undefined; state: Selected } {
  const [own, setOwn] = useState<Session>();
  const isOwner = typeof source === 'function';

  // In an effect, because React may render and throw the result away, which would leak a socket.
  useEffect(() => {
    if (!isOwner) return undefined;
    const made = source();
    setOwn(made);
    return () => {
      setOwn(undefined);
      made.close();
    };
  }, [isOwner, ...deps]);

  const session = isOwner ? own : source;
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
