import type { AgentEvent, ApprovalAsk, Diagnostic } from '#core';
import { outputTo } from '../../decode/output.js';
import { object } from '../../json.js';
import { AcpSession } from './session.js';

/** Decodes one ACP session message by message, for a client that holds the connection itself. */
export interface AcpReader {
  /** Takes the params of `session/update`. */
  update(params: unknown): AgentEvent[];
  /** Takes the params of `session/request_permission`. Emit the events, and then ask. */
  permission(askId: string, params: unknown): { events: AgentEvent[]; ask: ApprovalAsk };
  /** Takes the `stopReason` of the prompt's response. The last event is `run.ended`. */
  stop(stopReason: string): AgentEvent[];
}

export function createAcpReader(onDiagnostic?: (diagnostic: Diagnostic) => void): AcpReader {
  const events: AgentEvent[] = [];
  const session = new AcpSession(
    outputTo(
      (event) => events.push(event),
      (code, message) => onDiagnostic?.({ code, message }),
    ),
  );
  return {
    update(params) {
      if (!session.update(object(params))) {
        const message = 'Skipped a session update of an unknown kind.';
        onDiagnostic?.({ code: 'unknown-event', message, detail: params });
      }
      return events.splice(0);
    },
    permission(askId, params) {
      const ask = session.ask(askId, object(params));
      return { events: events.splice(0), ask };
    },
    stop(stopReason) {
      session.stop(stopReason);
      const outcome = stopReason === 'cancelled' ? 'interrupted' : 'done';
      return [...events.splice(0), { type: 'run.ended', outcome }];
    },
  };
}
