// What a tool is, and the helpers for writing one.
import type { StandardSchemaV1 } from '@standard-schema/spec';
import * as v from 'valibot';
import type { AgentEvent, RunContext, ToolKind } from '#core';
import type { ToolDescription } from '../models/model.js';
import type { Meter } from '../runner/budget.js';
import { parametersOf, parseInput } from './schema.js';

export interface ToolContext extends Omit<
  RunContext,
  'reply' | 'prepareRequest' | 'takeSteering' | 'takeState'
> {
  readonly callId: string;
  /** Shows output in the tool's row while it runs. */
  print(text: string): void;
  /** Adds any event to the run, such as a plan. */
  emit(event: AgentEvent): void;
  /** For a tool that `beginsLater`: records that it is about to act. */
  begin?(): Promise<void>;
  /** What the run has spent. An agent that is run with this context spends from the same budget. */
  readonly meter?: Meter;
}

export interface Tool<Input = unknown> extends ToolDescription {
  /** Calls of the kinds `read`, `search` and `agent` run side by side; all others in turn. */
  readonly kind?: ToolKind;
  readonly needsApproval?: boolean;
  /**
   * It changes nothing until its approval is given or it has awaited `context.begin()`. A crash
   * before then leaves the call interrupted, and not with its outcome unknown.
   */
  readonly beginsLater?: boolean;
  /**
   * Checks the model's input before anything is asked or run. A promise is awaited, and what it
   * throws goes to the model.
   */
  parse?(input: unknown): Input;
  /** How a model without native tool calling writes this call as a `/name` line. */
  readonly command?: {
    readonly usage: string;
    toInput(args: string, body: string | undefined): unknown;
  };
  /** What it returns, or the message that it throws, goes to the model. */
  run(input: Input, context: ToolContext): unknown;
}

/** Thrown by a tool when the user has said no. The message is their reason, if they gave one. */
export class ToolDenied extends Error {}

/**
 * A tool whose one schema both describes its input to the model and checks it. The schema is any
 * Standard Schema: valibot, zod, ArkType. `parameters` is needed only if it gives no JSON Schema.
 */
export function defineTool<Input>(
  schema: StandardSchemaV1<unknown, Input>,
  tool: Omit<Tool<Input>, 'parameters' | 'parse'> & { readonly parameters?: object },
): Tool {
  const parameters = tool.parameters ?? parametersOf(schema, tool.name);
  return { ...tool, parameters, parse: (input) => parseInput(schema, input ?? {}) };
}

export const textField = (description: string): v.GenericSchema<string, string> =>
  v.pipe(v.string(), v.description(description));

/** The most that one tool's result may take of the model's context. */
export const longestResult = 50_000;

/** Keeps both ends of a long text, since the cause of a failure is often at one of them. */
export function clip(text: string, limit = longestResult): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const start = text.slice(0, half).replace(/\p{Surrogate}$/u, '');
  const end = text.slice(-half).replace(/^\p{Surrogate}/u, '');
  return `${start}\n[… ${text.length - 2 * half} characters left out …]\n${end}`;
}
