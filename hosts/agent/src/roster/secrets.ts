import type { AgentEvent } from '#core';

/** Local servers take any word as a key, and blanking out a word would mangle ordinary text. */
const shortestSecret = 12;

export function blankOut(text: string, secrets: readonly string[]): string {
  return secrets.reduce(
    (rest, secret) => (secret.length < shortestSecret ? rest : rest.replaceAll(secret, '[key]')),
    text,
  );
}

export function withoutSecrets(event: AgentEvent, secrets: readonly string[]): AgentEvent {
  const { type } = event;
  if (type !== 'tool.output' && type !== 'tool.update' && type !== 'tool.end') return event;
  const fields = Object.entries(event).map(([name, value]) => [
    name,
    typeof value === 'string' ? blankOut(value, secrets) : value,
  ]);
  return Object.fromEntries(fields);
}
