// What every protocol's request is written from.
import type { Answer, Ask, Message, RunRequest } from '#core';

/** A tool that runs in the page, as the model is told of it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description?: string;
  /** A JSON Schema of its input. */
  readonly parameters?: object;
}

export interface Decision {
  readonly ask: Ask;
  readonly answer: Answer;
}

/** All that one request is made from. */
export interface Turn {
  readonly request: RunRequest;
  /** AG-UI counts each request as a run of its own. */
  readonly runId: string;
  readonly tools: readonly ToolDefinition[];
  readonly state: unknown;
  /** In a follow-up: the reply so far, and what was decided about it. */
  readonly reply?: Message | null;
  readonly decisions?: readonly Decision[];
}
