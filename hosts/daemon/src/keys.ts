import { blankOut } from '#agent';

const secretName = /(^|_)(API_KEY|AUTH_TOKEN)$|^LIVETURN_TOKEN$/i;

/** The provider keys in an environment, and the daemon's own token. */
export function keysIn(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    value && secretName.test(name) ? value.trim() : [],
  );
}

/** Also leaves out any other variable that holds a copy of a key. */
export function withoutKeys(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const keys = keysIn(env);
  const isClean = ([name, value = '']: [string, string | undefined]): boolean =>
    !secretName.test(name) && blankOut(value, keys) === value;
  return Object.fromEntries(Object.entries(env).filter(isClean));
}
