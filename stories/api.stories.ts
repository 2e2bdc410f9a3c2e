import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import reference from '../docs/elements.md?raw';

export default { title: 'API', parameters: { controls: { disable: true } } } satisfies Meta;

/** The element's section of the reference page, which is generated from the manifest. */
function tables(tag: string): StoryObj {
  const section = reference.split(/^## /m).find((text) => text.startsWith(`${tag}\n`));
  if (!section) throw new Error(`docs/elements.md has no section on ${tag}.`);
  return {
    render: () =>
      html`<stream-message dir="ltr" lang="en" .text=${`# ${section}`}></stream-message>`,
  };
}

export const AgentChat = tables('agent-chat');
export const AgentDock = tables('agent-dock');
export const AgentSession = tables('agent-session');
export const ApprovalCard = tables('approval-card');
export const ChatMessage = tables('chat-message');
export const ChatTranscript = tables('chat-transcript');
export const CodeBlock = tables('code-block');
export const ContextMeter = tables('context-meter');
export const DiffPanel = tables('diff-panel');
export const FormCard = tables('form-card');
export const McpApp = tables('mcp-app');
export const PatchReview = tables('patch-review');
export const PromptComposer = tables('prompt-composer');
export const PromptQueue = tables('prompt-queue');
export const SessionList = tables('session-list');
export const SessionSettings = tables('session-settings');
export const StopButton = tables('stop-button');
export const StreamMessage = tables('stream-message');
export const ThinkingStrip = tables('thinking-strip');
export const ToolActivity = tables('tool-activity');
export const ToolRow = tables('tool-row');
export const TurnStatus = tables('turn-status');
