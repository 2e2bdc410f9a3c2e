import { emptyConversation, reduceConversation, type Message, type TextKind } from '#core';
import type { Inspection } from '#sources';

export interface Summary {
  readonly text: string;
  readonly thinking: string;
  /** The calls that are the caller's to run. */
  readonly tools: readonly { readonly name: string; readonly input: unknown }[];
  /** The stream states an error, or was not recognised. This is not the run's outcome. */
  readonly error: boolean;
}

/** A message from the user in mid-run splits the reply, so there may be several. */
export const repliesOf = ({ events }: Inspection): Message[] =>
  events
    .reduce((conversation, { event }) => reduceConversation(conversation, event), emptyConversation)
    .messages.filter(({ role }) => role === 'assistant');

export function summaryOf(inspection: Inspection): Summary {
  const parts = repliesOf(inspection).flatMap((reply) => reply.parts);
  const joined = (kind: TextKind): string =>
    parts.map((part) => (part.type === kind ? part.text : '')).join('');
  return {
    text: joined('text'),
    thinking: joined('thinking'),
    tools: parts.flatMap((part) =>
      part.type === 'tool' && !part.providerExecuted ? { name: part.name, input: part.input } : [],
    ),
    error: inspection.statesError || inspection.isUnrecognised === true,
  };
}
