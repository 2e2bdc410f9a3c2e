// What the page that shows a session offers to its agent. It changes as the page's components come
// and go, so it travels with the commands that lead to a request, and is no part of the history.

/** Something that the page shows or knows, such as a cart. It is data, and never an instruction. */
export interface ContextEntry {
  readonly description: string;
  readonly value: unknown;
}

/** A tool that runs in the page, as the model is told of it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description?: string;
  /** A JSON Schema of its input. */
  readonly parameters?: object;
}

export interface PageOffer {
  readonly context: readonly ContextEntry[];
  readonly tools: readonly ToolDefinition[];
}

export const noOffer: PageOffer = { context: [], tools: [] };
