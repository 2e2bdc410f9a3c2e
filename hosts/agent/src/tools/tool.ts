import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import type { AgentEvent, RunContext, ToolKind } from '#core';
import type { ToolDescription } from '../models/model.js';

export interface ToolContext extends Omit<RunContext, 'reply' | 'prepareRequest'> {
  readonly callId: string;
  /** Shows output in the tool's row while it runs. */
  print(text: string): void;
  /** Adds any event to the run, such as a plan. */
  emit(event: AgentEvent): void;
}

export interface Tool<Input = unknown> extends ToolDescription {
  /** Calls of the kinds `read`, `search` and `agent` run side by side; all others in turn. */
  readonly kind?: ToolKind;
  readonly needsApproval?: boolean;
  /** Checks the model's input before anything is asked or run. What it throws goes to the model. */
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

/** A tool whose one schema both describes its input to the model and checks it. */
export function defineTool<Input>(
  schema: v.GenericSchema<unknown, Input>,
  tool: Omit<Tool<Input>, 'parameters' | 'parse'>,
): Tool {
  const { $schema, ...parameters } = toJsonSchema(schema);
  function parse(input: unknown): Input {
    // Many models write null for what they mean to leave out.
    const given = Object.entries(input ?? {}).filter(([, value]) => value !== null);
    const result = v.safeParse(schema, Object.fromEntries(given));
    if (result.success) return result.output;
    const [issue] = result.issues;
    throw new Error(`The input is wrong at "${v.getDotPath(issue) ?? ''}": ${issue.message}`);
  }
  return { ...tool, parameters, parse };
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
