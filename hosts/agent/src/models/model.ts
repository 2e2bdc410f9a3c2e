import type { ObservableInput } from 'rxjs';
import type { AgentEvent, Message, RunContext } from '#core';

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
export type Model = (
  request: ModelRequest,
  context: Pick<RunContext, 'signal' | 'report'>,
) => ObservableInput<AgentEvent>;

export interface ModelOptions {
  readonly model: string;
  readonly apiKey?: string;
  /** It ends in `/v1`. By default, the provider's own. */
  readonly baseUrl?: string;
  /** More fields for each request's body, such as `temperature`. They win over ours. */
  readonly body?: Readonly<Record<string, unknown>>;
}
