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

export type Ask = ApprovalAsk | ToolAsk;

/** An approval takes `approved` or `optionId`; a tool takes `output` or `error`. */
export interface Answer {
  readonly approved?: boolean;
  readonly optionId?: string;
  readonly reason?: string;
  readonly output?: unknown;
  readonly error?: string;
}
