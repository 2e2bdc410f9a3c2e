import type { Message, RunRequest } from '#core';
import type { Backend, DecodeOptions, ToolDefinition } from '#protocols';

export interface HttpRunnerOptions extends Omit<DecodeOptions, 'onDiagnostic'> {
  readonly url: string | URL;
  /**
   * Whose request body to send. The default, `auto`, suits them all as far as one body can. With
   * `langgraph` and `a2a`, the runner speaks that server's own API.
   */
  readonly backend?: Backend | 'langgraph' | 'a2a';
  readonly headers?: HeadersInit;
  /** Merged into each request's JSON body, such as `{ model }`. */
  readonly body?: Readonly<Record<string, unknown>>;
  readonly credentials?: RequestCredentials;
  readonly fetch?: (url: string | URL, init: RequestInit) => Promise<Response>;
  /** The page's own tools, for AG-UI and OpenAI backends, which learn of them from the request. */
  readonly tools?: readonly ToolDefinition[];
  /** Repeats a request as JSON after a 406. Turn it off if the handler must not run twice. */
  readonly jsonFallback?: boolean;
  /** Gets a POST when the user presses Stop. `reply` holds any id that the backend gave the run. */
  readonly cancelUrl?:
    string | URL | ((request: RunRequest, reply: Message | null) => string | URL | undefined);
  /** Where `resume` looks for a running stream. By default `{url}/{sessionId}/stream`. */
  readonly resumeUrl?: (request: RunRequest) => string | URL;
}
