// Lets what outlives a render, such as a session, read the latest one.
import { useEffect, useLayoutEffect, useRef } from 'react';

// React 18 warns of a layout effect on the server, where no effect runs anyway.
export const useCommitEffect = typeof document === 'undefined' ? useEffect : useLayoutEffect;

/** Holds the value of the last render that was committed, and not of one that React threw away. */
export function useLatest<Value>(value: Value): { readonly current: Value } {
  const latest = useRef(value);
  useCommitEffect(() => {
    latest.current = value;
  });
  return latest;
}
