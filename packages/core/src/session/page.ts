// The context and the tools that a page has added to a session, for as long as it keeps them there.
import type { ContextEntry, PageOffer, ToolDefinition } from '../model/page.js';
import { defined } from '../reduce/objects.js';
import type { ClientTool, ContextSource, PageTool, SessionOptions, UserTool } from './types.js';

/** The names that every provider accepts. */
const toolName = /^[\w-]{1,64}$/;

export class Page {
  readonly #sources = new Set<{ readonly source: ContextSource }>();
  /** Of two with one name, the later counts until it is removed. */
  readonly #tools = new Set<PageTool | UserTool>();
  readonly #withdrawn = new Set<string>();
  /** Its `tools` are read at each call, so that they can follow a component's renders. */
  readonly #options: Pick<SessionOptions, 'tools'>;
  readonly #onError: (error: unknown) => void;
  #hasOffered = false;

  constructor(options: Pick<SessionOptions, 'tools'>, onError: (error: unknown) => void) {
    this.#options = options;
    this.#onError = onError;
  }

  provide(source: ContextSource): () => void {
    if (typeof source?.description !== 'string') {
      throw new TypeError('provide needs a "description" of what the value is.');
    }
    const entry = { source };
    this.#sources.add(entry);
    return () => void this.#sources.delete(entry);
  }

  addTool({ ...tool }: PageTool | UserTool): () => void {
    if (typeof tool.name !== 'string' || !toolName.test(tool.name)) {
      throw new TypeError(`A tool's name is 1 to 64 letters, digits, _ and -, not "${tool.name}".`);
    }
    if ('run' in tool ? typeof tool.run !== 'function' : !tool.waitsForUser) {
      throw new TypeError(`${tool.name} needs a "run" function, or "waitsForUser".`);
    }
    this.#tools.add(tool);
    return () => {
      this.#tools.delete(tool);
      // A call that waits for the user outlasts the component that shows it.
      if ('run' in tool) this.#withdrawn.add(tool.name);
    };
  }

  /** What runs a call of this name, if it is this page's to answer. */
  toolNamed(name: string): ClientTool | undefined {
    const added = [...this.#tools].findLast((tool) => tool.name === name);
    if (added && !('run' in added)) return undefined;
    const fixed = new Map(Object.entries(this.#options.tools ?? {}));
    const tool = (added?.run as ClientTool | undefined) ?? fixed.get(name);
    // The model may have been offered it just before it went, and must not be left waiting.
    if (tool || !this.#withdrawn.has(name)) return tool;
    return () => Promise.reject(new Error(`The page no longer offers ${name}.`));
  }

  /** All of it as it is now, or undefined if this page has never had anything to offer. */
  offer(): PageOffer | undefined {
    this.#hasOffered ||= this.#sources.size + this.#tools.size > 0;
    if (!this.#hasOffered) return undefined;
    const tools = new Map<string, ToolDefinition>();
    for (const { name, description, parameters } of this.#tools) {
      tools.set(name, defined({ name, description, parameters }));
    }
    // Two elements that show one session may each pass on the same source.
    const sources = new Set([...this.#sources].map(({ source }) => source));
    const context = [...sources].flatMap((source) => this.#read(source));
    return { context, tools: [...tools.values()] };
  }

  /** A value that cannot be read is reported and left out, and the request goes without it. */
  #read({ description, value }: ContextSource): ContextEntry[] {
    try {
      const json = JSON.stringify(typeof value === 'function' ? value() : value);
      return json === undefined ? [] : [{ description, value: JSON.parse(json) }];
    } catch (error) {
      this.#onError(error);
      return [];
    }
  }
}
