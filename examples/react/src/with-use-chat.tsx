import { useChat } from '@ai-sdk/react';
import { AgentChat, useChatSession } from 'liveturn/react';

export function WithUseChat() {
  return <AgentChat session={useChatSession(useChat())} />;
}
