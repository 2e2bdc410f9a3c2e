// Prints values as JavaScript, and gathers the declarations and imports that they need.
import type { SetupSource } from '../../.storybook/setup-sources.js';
import { calls, type Call } from './origins.js';

const modules = import.meta.glob<object>('../setups/*.ts', { eager: true });
const sources = import.meta.glob<SetupSource>('../setups/*', {
  eager: true,
  query: '?shown',
  import: 'default',
});

const exported = new Map(
  Object.entries(modules).flatMap(([file, module]) =>
    Object.entries(module).map(([name, value]) => [value as unknown, { file, name }] as const),
  ),
);

export const indent = (text: string): string =>
  // A line that starts inside a template literal is a part of its value.
  text.replace(/`(?:\\[^]|[^`\\])*`|'(?:\\.|[^'\\\n])*'|\/\*[^]*?\*\/|\n(?!\n)/g, (match) =>
    /^[`']/.test(match) ? match : match.replaceAll('\n', '\n  '),
  );

/** On one line if that is short, and otherwise an item a line. */
function list(open: string, items: string[], close: string, padding = ''): string {
  if (items.length === 0) return open + close;
  const line = `${open}${padding}${items.join(', ')}${padding}${close}`;
  if (line.length <= 72 && !line.includes('\n')) return line;
  return `${open}${indent(`\n${items.join(',\n')},`)}\n${close}`;
}

function quote(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  const isBlock = /\n./.test(text);
  const inner = escaped.replace(/\\.|['`]|\$\{/g, (match) => {
    if (match === '\\"') return '"';
    if (match === '\\n' && isBlock) return '\n';
    return !match.startsWith('\\') && isBlock === (match !== "'") ? `\\${match}` : match;
  });
  return isBlock ? `\`${inner}\`` : `'${inner}'`;
}

/** One module of a story's code, as it is being written. */
export class Script {
  readonly #imports = new Map<string, Set<string>>();
  readonly #declarations = new Map<string, string>();

  /** With `jsx`, a setup's twin in React is shown in its place. */
  constructor(private readonly extension: 'ts' | 'jsx') {}

  import(from: string, name?: string): void {
    const names = this.#imports.get(from) ?? new Set();
    this.#imports.set(from, name ? names.add(name) : names);
  }

  print(value: unknown): string {
    if (typeof value === 'string') return quote(value);
    if (Object(value) !== value) return String(value);
    const origin = exported.get(value);
    if (origin) return this.#declare(origin.file, origin.name);
    const call = calls.get(value as object);
    if (call) return this.call(call);
    if (typeof value === 'function') return String(value).replace(/\s*\n\s*/g, ' ');
    if (Array.isArray(value)) return list('[', this.#printAll(value), ']');
    const fields = Object.entries(value as object)
      .filter(([, field]) => field !== undefined)
      .map(
        ([key, field]) => `${/^[a-z_]\w*$/i.test(key) ? key : quote(key)}: ${this.print(field)}`,
      );
    return list('{', fields, '}', ' ');
  }

  /** `first` is the code of any arguments that go before the call's own. */
  call({ setup, args }: Call, ...first: string[]): string {
    const given = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
    const items = [...first, ...this.#printAll(given)];
    const name = this.print(setup);
    return items.length === 1 ? `${name}(${items[0]})` : name + list('(', items, ')');
  }

  /** The whole module, with these paragraphs of its own at the end. */
  finish(...paragraphs: string[]): string {
    const imports = Array.from(this.#imports, ([from, names]) =>
      names.size
        ? `import { ${[...names].sort().join(', ')} } from '${from}';`
        : `import '${from}';`,
    );
    return [imports.join('\n'), ...this.#declarations.values(), ...paragraphs]
      .filter(Boolean)
      .join('\n\n');
  }

  #printAll(values: readonly unknown[]): string[] {
    return values.map((value) => this.print(value));
  }

  #declare(file: string, name: string): string {
    const source = sources[file.replace(/ts$/, this.extension)] ?? sources[file];
    const { code, uses = [] } = source?.declarations[name] ?? {};
    for (const used of uses) {
      const from = source?.imports[used];
      if (from) this.import(from, used);
      else this.#declare(file, used);
    }
    if (code) this.#declarations.set(name, code);
    return name;
  }
}
