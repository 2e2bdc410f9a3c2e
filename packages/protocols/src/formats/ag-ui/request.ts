// AG-UI's `RunAgentInput`, with the answers to its interrupts.
import { object, type Fields } from '../../json.js';
import { pageFields, type Decision, type Turn } from '../../request/turn.js';
import { toAgUiMessages } from './history.js';

function resumeEntry({ ask, answer }: Decision): Fields {
  const { approved, reason, output } = answer;
  const schema = object(ask.native?.['ag-ui']?.responseSchema);
  // A refusal is an answer only to a question that asks for one.
  const isAnswer = approved || (ask.kind !== 'form' && 'approved' in object(schema.properties));
  if (!isAnswer) return { interruptId: ask.id, status: 'cancelled' };
  return { interruptId: ask.id, status: 'resolved', payload: output ?? { approved, reason } };
}

/** All but the messages and the version. */
export function agUiFields(turn: Turn): Fields {
  const { request, runId, state, decisions = [] } = turn;
  const resume = decisions.filter(({ ask }) => ask.kind !== 'tool').map(resumeEntry);
  return {
    threadId: request.sessionId,
    runId,
    state: state ?? {},
    ...pageFields(turn),
    forwardedProps: {},
    resume: resume.length > 0 ? resume : undefined,
  };
}

export const agUiBody = (turn: Turn): Fields => ({
  ...agUiFields(turn),
  protocolVersion: '1.0',
  messages: toAgUiMessages(turn.request.messages, turn.reply),
});
