import type { Native, ToolDiff } from './parts.js';

export interface ApprovalOption {
  readonly id: string;
  readonly kind: 'allow-once' | 'allow-always' | 'reject-once' | 'reject-always';
  /** Without one, views name the option after its kind. */
  readonly label?: string;
}

interface AskBase {
  readonly id: string;
  /** The tool call that waits, at any depth of sub-agent. */
  readonly callId?: string;
  /** The name of the agent that asks, if it is not the session's own. */
  readonly agent?: string;
  /** The tool's name and input: just what is being allowed or run. */
  readonly name?: string;
  readonly input?: unknown;
  readonly native?: Native;
}

/** Waits for the user's permission. With no options, the choices are to allow once or to reject. */
export interface ApprovalAsk extends AskBase {
  readonly kind: 'approval';
  readonly title?: string;
  readonly detail?: string;
  readonly diffs?: readonly ToolDiff[];
  readonly options?: readonly ApprovalOption[];
}

/** Waits for the result of a tool that runs in the page. */
export interface ToolAsk extends AskBase {
  readonly kind: 'tool';
  readonly name: string;
  /** Set by a host that gives the call to one page: the first to send `ask.claim`. */
  readonly claimable?: boolean;
  /** A page has taken it, so it may have begun. */
  readonly claimed?: boolean;
}

/** Waits for the user to fill in a form. The engine accepts only an `output` that fits the schema. */
export interface FormAsk extends AskBase {
  readonly kind: 'form';
  readonly title?: string;
  readonly detail?: string;
  /** A JSON Schema of the answer's `output`: as a rule an object, with a property for each field. */
  readonly schema: object;
}

export type Ask = ApprovalAsk | ToolAsk | FormAsk;

/**
 * An approval takes `approved` or `optionId`; a tool takes `output` or `error`. A form takes
 * `approved` with its `output`, or `approved: false` to decline.
 */
export interface Answer {
  readonly approved?: boolean;
  readonly optionId?: string;
  readonly reason?: string;
  readonly output?: unknown;
  readonly error?: string;
}
