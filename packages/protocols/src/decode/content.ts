import type { AgentEvent } from '#core';

/** Whether an event gives the user something. A refusal or the token limit does, by being shown. */
export function isContent(event: AgentEvent): boolean {
  switch (event.type) {
    case 'message.delta':
      return event.delta !== '';
    case 'part.replace':
      return Boolean(event.text);
    case 'message.end':
      return event.finishReason === 'refusal' || event.finishReason === 'length';
    case 'custom':
      return !event.transient && event.data !== undefined;
    default:
      return /^(tool\.|ask\.opened|source|file|plan|notice|message\.added|snapshot)/.test(
        event.type,
      );
  }
}
