import {
  addUsage,
  hasContent,
  type HostStatus,
  type Message,
  type SessionState,
  type Usage,
} from '#core';
import { approvalsOf, isWorking } from '../../controllers/run-state.js';

/** `waiting` lasts from the send until the first content. */
export type TurnPhase = 'idle' | 'waiting' | 'streaming' | 'approval';

export interface Status {
  readonly phase: TurnPhase;
  /** The run goes on, or may, until the host confirms the stop. */
  readonly isStopping?: boolean;
  readonly model?: string;
  readonly startedAt?: number;
  readonly context?: { readonly used: number; readonly size: number };
  readonly connection?: HostStatus['connection'];
}

function phaseOf(state: SessionState): TurnPhase {
  const { live } = state.conversation;
  if (state.stopping) return 'waiting';
  if (!isWorking(state)) return 'idle';
  if (approvalsOf(state).length > 0) return 'approval';
  return live && hasContent(live) ? 'streaming' : 'waiting';
}

export function statusOf(state: SessionState): Status {
  const { live, run, info, messages } = state.conversation;
  return {
    phase: phaseOf(state),
    isStopping: state.stopping,
    model: live?.model ?? info.model ?? messages.at(-1)?.model,
    startedAt: run?.startedAt,
    context: info.context,
    connection: state.connection,
  };
}

/** What these messages used in all. Other branches count too, since they were paid for. */
export function totalUsage(messages: readonly Message[]): Usage | undefined {
  return messages.reduce<Usage | undefined>(
    (total, { usage }) => (usage ? addUsage(total, usage) : total),
    undefined,
  );
}
