import { customPropertyOf, tokenDefaults, type TokenName } from './tokens.js';

/** Token values by name: CSS text, or for a colour one value for each colour scheme. */
export type Theme = Partial<Record<TokenName, string | { light: string; dark: string }>>;

/** The CSS property whose values a token takes. */
function propertyFor(name: string): string {
  if (name.startsWith('fontSize')) return 'font-size';
  if (name.startsWith('font')) return 'font-family';
  if (name === 'lineHeight') return 'line-height';
  return /Gap|Width|radius/.test(name) ? 'min-width' : 'color';
}

function unknownKey(key: string): TypeError {
  const plain = (name: string): string => name.toLowerCase().replace(/^--lt|[^a-z]/g, '');
  const meant = Object.keys(tokenDefaults).find((name) => plain(name) === plain(key));
  const hint = meant ? ` Did you mean "${meant}"?` : '';
  return new TypeError(`The theme has an unknown key, "${key}".${hint}`);
}

function cssOf(name: string, value: unknown): string {
  const { light, dark, ...rest }: Record<string, unknown> =
    typeof value === 'object' ? { ...value } : {};
  const [extra] = Object.keys(rest);
  if (extra !== undefined) throw unknownKey(`${name}.${extra}`);
  const text = light && dark ? `light-dark(${light}, ${dark})` : value;
  const property = propertyFor(name);
  if (typeof text !== 'object' && CSS.supports(property, String(text))) return String(text);
  const wanted = property === 'min-width' ? 'length' : property;
  throw new TypeError(`The theme's "${name}" is not a CSS ${wanted}: ${JSON.stringify(value)}.`);
}

/**
 * Sets a theme's tokens on an element, in place of any theme set there before. A wrong key or
 * value throws an error that names it, and changes nothing.
 */
export function applyTheme(theme: Theme, target: HTMLElement = document.documentElement): void {
  if (typeof theme !== 'object' || theme === null || Array.isArray(theme)) {
    throw new TypeError('A theme is an object of token names and values.');
  }
  const values = new Map<string, string>();
  for (const [name, value] of Object.entries(theme)) {
    if (!Object.hasOwn(tokenDefaults, name)) throw unknownKey(name);
    if (value !== undefined) values.set(name, cssOf(name, value));
  }
  for (const name of Object.keys(tokenDefaults)) {
    target.style.setProperty(customPropertyOf(name), values.get(name) ?? null);
  }
}
