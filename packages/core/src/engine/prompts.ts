import type { Answer, Ask } from '../model/asks.js';
import { CommandError } from '../model/commands.js';
import type { Conversation, NewMessage, Prompt } from '../model/conversation.js';
import type { Part } from '../model/parts.js';
import { findMessage } from '../reduce/branches.js';
import { defined } from '../reduce/objects.js';

/** The message that a prompt becomes. An edit finds its place in `conversation`. */
export function messageOf(prompt: Prompt, conversation: Conversation): NewMessage {
  const { id, text, files = [], replaces, metadata } = prompt;
  const parts: Part[] = files.map((file, index) => ({ ...file, type: 'file', id: String(index) }));
  if (text) parts.push({ type: 'text', id: String(parts.length), text });
  const parentId =
    replaces === undefined ? undefined : findMessage(conversation, replaces)?.parentId;
  return defined({ id, role: 'user', parts, parentId, metadata });
}

/** Fills in whichever of `approved` and `optionId` is missing, so that runners can read either. */
export function completeAnswer(ask: Ask, answer: Answer): Answer {
  if (ask.kind === 'form') {
    // A client that cannot draw forms declines with an `optionId` alone.
    const approved = answer.approved ?? answer.output !== undefined;
    return approved
      ? { approved, output: answer.output === undefined ? {} : answer.output }
      : defined({ approved, reason: answer.reason });
  }
  if (ask.kind !== 'approval') return answer;
  const { options = [] } = ask;
  if (answer.optionId !== undefined) {
    const chosen = options.find(({ id }) => id === answer.optionId);
    if (!chosen) throw new CommandError('invalid', `There is no option "${answer.optionId}".`);
    return { ...answer, approved: chosen.kind.startsWith('allow') };
  }
  if (answer.approved === undefined) {
    throw new CommandError('invalid', 'An approval needs "approved" or "optionId".');
  }
  // Only an option that holds once is implied: a plain yes must never grant more.
  const implied = answer.approved ? 'allow-once' : 'reject-once';
  return defined({ ...answer, optionId: options.find(({ kind }) => kind === implied)?.id });
}
