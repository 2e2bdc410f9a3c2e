// What the agent asks of a model, and what a model client can be told.
import type { ObservableInput } from 'rxjs';
import type { AgentEvent, FilePart, Message, RunContext, RunError } from '#core';
import type { Prices } from '../runner/prices.js';
import type { Meaning, Quirk } from './quirks.js';

/** What a model is told about a tool. */
export interface ToolDescription {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema for an object. */
  readonly parameters: object;
}

export interface ModelRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolDescription[];
}

/** Makes one model call. It fails by throwing, or with a `run.ended` as `decode` gives. */
export interface Model {
  (
    request: ModelRequest,
    context: Pick<RunContext, 'signal' | 'report'>,
  ): ObservableInput<AgentEvent>;
  /** Tells models apart, since one does not take the signed thinking of another. */
  readonly id?: string;
  /** What an agent on this model uses, unless it has a value of its own. */
  readonly contextTokens?: number;
  readonly prices?: Prices;
  /** The model's key, which an agent keeps out of the conversation. */
  readonly secrets?: readonly string[];
}

/** A failed call, with what the agent needs to mend the history and try again. */
export interface ModelError extends RunError {
  readonly status?: number;
  readonly meaning?: Meaning;
  /** The files of the request that the server pointed at. */
  readonly files?: readonly FilePart[];
}

/** How the user of a host puts a setting right. Each ends a sentence, such as "set MY_KEY". */
export interface Cures {
  readonly key: string;
  readonly model: string;
  readonly address: string;
  readonly timeout: string;
  readonly context: string;
}

export interface ModelOptions {
  readonly model: string;
  readonly apiKey?: string;
  /** It ends in `/v1`. By default, the provider's own. */
  readonly baseUrl?: string;
  /** More fields for each request's body, such as `temperature`. They win over ours. */
  readonly body?: Readonly<Record<string, unknown>>;
  /** Rows that are tried before the built-in ones. */
  readonly quirks?: readonly Quirk[];
  /** How long the server may be silent, before or during a reply. Five minutes by default; 0 is for ever. */
  readonly timeoutMs?: number;
  /** The model's context window. */
  readonly contextTokens?: number;
  readonly prices?: Prices;
  readonly cures?: Partial<Cures>;
  /** Takes the place of the global `fetch`. In Node, `proxyFetch` of `liveturn/daemon` is one. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}
