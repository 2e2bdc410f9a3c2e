import { AgentChat, useSession, type ToolProps } from 'liveturn/react';
import { httpRunner } from 'liveturn/sources';

function Weather({ call }: ToolProps) {
  if (call.state !== 'done') return null;
  const { city, celsius, sky } = call.output as { city: string; celsius: number; sky: string };
  return <p>{`${city}: ${celsius} °C, ${sky}`}</p>;
}

export function Chat() {
  const { session, state: count } = useSession(
    { runner: httpRunner({ url: '/api/chat', backend: 'ai-sdk' }) },
    { select: ({ conversation }) => conversation.messages.length },
  );
  return (
    <AgentChat session={session} renderers={{ tools: { weather: Weather } }}>
      <span slot="header-end">{count} messages</span>
    </AgentChat>
  );
}
