// What `<mcp-app>` needs of MCP, stated here so that a page's types do not depend on the SDK's.

/** A tool's result, as MCP gives it. */
export interface McpResult {
  readonly content?: readonly unknown[];
  readonly structuredContent?: unknown;
  readonly isError?: boolean;
}

/** A connection to one MCP server. The official SDK's `Client` is one. */
export interface McpAppClient {
  listTools(): Promise<{
    readonly tools: readonly { readonly name: string; readonly _meta?: object }[];
  }>;
  /** `approved` says that the user allowed this call, for a client whose backend checks again. */
  callTool(
    params: { name: string; arguments?: Record<string, unknown> },
    options?: { signal?: AbortSignal; approved?: boolean },
  ): Promise<McpResult>;
  readResource(params: { uri: string }): Promise<{ readonly contents: readonly object[] }>;
  listResources?(): Promise<{ readonly resources: readonly object[] }>;
}
