// Which of the environment's variables are secrets.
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
  // A word that is too short to be blanked out may be in any variable by chance.
  const keys = keysIn(env).filter((key) => blankOut(key, [key]) !== key);
  const isClean = ([name, value = '']: [string, string | undefined]): boolean =>
    !secretName.test(name) && !keys.some((key) => value.includes(key));
  return Object.fromEntries(Object.entries(env).filter(isClean));
}
