// What the real APIs reject, so that a test cannot pass with a history that they would not take.

export const signatureOf = (thinking: string) => `signed:${thinking.length}`;

export function anthropicObjection({ messages, max_tokens, model }, checksSignatures: boolean) {
  if (!model || !max_tokens) return 'model and max_tokens are required';
  if (messages[0]?.role !== 'user' || messages.at(-1).role !== 'user')
    return 'messages must start and end with the user';
  const seen = new Set();
  let owed: string[] = [];
  for (const [index, { role, content }] of messages.entries()) {
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const results = blocks
      .filter(({ type }) => type === 'tool_result')
      .map((block) => block.tool_use_id);
    if (blocks.length === 0) return `messages.${index}: content is empty`;
    if (results.toSorted().join() !== owed.toSorted().join())
      return `messages.${index}: tool_use and tool_result ids differ`;
    if (blocks.slice(0, results.length).some(({ type }) => type !== 'tool_result'))
      return `messages.${index}: results must come first`;
    owed = [];
    for (const block of blocks) {
      if (block.type === 'text' && !block.text.trim())
        return `messages.${index}: a text block is empty`;
      if (
        block.type === 'thinking' &&
        (checksSignatures ? block.signature !== signatureOf(block.thinking) : !block.signature)
      )
        return `messages.${index}: invalid signature`;
      if (block.type !== 'tool_use') continue;
      if (role !== 'assistant' || seen.has(block.id) || block.input?.constructor !== Object)
        return `messages.${index}: bad tool_use`;
      seen.add(block.id);
      owed.push(block.id);
    }
  }
  return undefined;
}

export function chatObjection({ messages, model, tools }) {
  if (!model || tools?.length === 0) return 'model is required, and tools may not be empty';
  let owed: string[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'tool') {
      if (!owed.includes(message.tool_call_id) || typeof message.content !== 'string')
        return `messages.${index}: a result without its call`;
      owed = owed.filter((id) => id !== message.tool_call_id);
      continue;
    }
    if (owed.length > 0) return `messages.${index}: a tool call has no result`;
    if (!message.content && !message.tool_calls?.length)
      return `messages.${index}: content is empty`;
    owed = (message.tool_calls ?? []).map(({ id }) => id);
  }
  return owed.length > 0 ? 'a tool call has no result' : undefined;
}
