import { firstValueFrom } from 'rxjs';
import { CommandError, type Conversation, type Host } from '#core';

/** The state that a freshly opened host begins with. */
export async function currentState(host: Host): Promise<Conversation> {
  const first = await firstValueFrom(host.events, { defaultValue: undefined });
  if (first?.type === 'snapshot') return first.conversation;
  const { problem = 'There is no such session.' } = await firstValueFrom(host.status);
  throw new CommandError('not-found', problem);
}
