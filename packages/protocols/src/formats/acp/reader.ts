import type { AgentEvent, ApprovalAsk, Diagnostic } from '#core';
import { outputTo } from '../../decode/output.js';
import { object } from '../../json.js';
import { AcpSession } from './session.js';
import type { AcpChoice, AcpChoiceRequest, AcpOffer } from './settings.js';

/** Decodes one ACP session message by message, for a client that holds the connection itself. */
export interface AcpReader {
  /** Takes the params of `session/update`. */
  update(params: unknown): AgentEvent[];
  /** Takes the params of `session/request_permission`. Emit the events, and then ask. */
  permission(askId: string, params: unknown): { events: AgentEvent[]; ask: ApprovalAsk };
  /** Takes the `stopReason` of the prompt's response. The last event is `run.ended`. */
  stop(stopReason: string): AgentEvent[];
}

/** A reader that also follows the session's models, modes and options. */
export interface AcpSessionReader extends AcpReader {
  /** What can be chosen, and what is. */
  readonly offer: AcpOffer;
  /** Takes the result of `session/new`, `session/load` or `session/prompt`, the last before `stop`. */
  result(result: unknown): AgentEvent[];
  /** The request that makes a choice. Undefined if the agent has no such setting. */
  requestFor(choice: AcpChoice): AcpChoiceRequest | undefined;
  /** Takes the result of that request. */
  chosen(choice: AcpChoice, result: unknown): AgentEvent[];
}

export function createAcpReader(onDiagnostic?: (diagnostic: Diagnostic) => void): AcpSessionReader {
  const events: AgentEvent[] = [];
  const session = new AcpSession(
    outputTo(
      (event) => events.push(event),
      (code, message) => onDiagnostic?.({ code, message }),
    ),
  );
  const { settings } = session;
  return {
    get offer() {
      return settings.offer;
    },
    result(result) {
      session.result(object(result));
      return events.splice(0);
    },
    requestFor: (choice) => settings.requestFor(choice),
    chosen(choice, result) {
      if (!settings.read(object(result))) settings.accept(choice);
      return [{ type: 'session.updated', info: settings.offer }];
    },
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
