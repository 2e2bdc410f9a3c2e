import { chunk, named, ndjson, sse } from './streams.js';

// One reply in every protocol: it thinks "Hmm", says "Héllo 🌍", and calls `look` with { q: 'a' }.

const block = (index, content_block, ...deltas) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];

export const anthropicEvents = [
  {
    type: 'message_start',
    message: {
      id: 'm1',
      type: 'message',
      role: 'assistant',
      model: 'claude',
      content: [],
      usage: { input_tokens: 5, cache_read_input_tokens: 2, output_tokens: 1 },
    },
  },
  ...block(
    0,
    { type: 'thinking', thinking: '' },
    { type: 'thinking_delta', thinking: 'Hmm' },
    { type: 'signature_delta', signature: 'sig' },
  ),
  ...block(
    1,
    { type: 'text', text: '' },
    { type: 'text_delta', text: 'Héllo' },
    { type: 'text_delta', text: ' 🌍' },
  ),
  ...block(
    2,
    { type: 'tool_use', id: 't1', name: 'look', input: {} },
    { type: 'input_json_delta', partial_json: '{"q":' },
    { type: 'input_json_delta', partial_json: '"a"}' },
  ),
  { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 9 } },
  { type: 'message_stop' },
];

export const anthropicBlocks = [
  { type: 'thinking', thinking: 'Hmm', signature: 'sig' },
  { type: 'text', text: 'Héllo 🌍' },
  { type: 'tool_use', id: 't1', name: 'look', input: { q: 'a' } },
];

export const responseItems = [
  { type: 'reasoning', id: 'r', summary: [{ type: 'summary_text', text: 'Hmm' }] },
  {
    type: 'message',
    id: 'm',
    role: 'assistant',
    content: [{ type: 'output_text', text: 'Héllo 🌍', annotations: [] }],
  },
  { type: 'function_call', id: 'f', call_id: 't1', name: 'look', arguments: '{"q":"a"}' },
];

const response = {
  id: 'resp',
  object: 'response',
  model: 'gpt',
  status: 'in_progress',
  output: [],
};
const item = (output_index, empty, type, delta) => [
  {
    type: 'response.output_item.added',
    output_index,
    item: { ...responseItems[output_index], ...empty },
  },
  { type: `response.${type}.delta`, output_index, delta },
  { type: 'response.output_item.done', output_index, item: responseItems[output_index] },
];

export const geminiChunks = [
  [{ text: 'Hmm', thought: true }],
  [{ text: 'Héllo 🌍' }],
  [{ functionCall: { name: 'look', args: { q: 'a' } } }],
].map((parts, index) => ({
  candidates: [{ content: { role: 'model', parts }, ...(index === 2 && { finishReason: 'STOP' }) }],
}));

const piMessage = {
  role: 'assistant',
  stopReason: 'toolUse',
  content: [
    { type: 'thinking', thinking: 'Hmm' },
    { type: 'text', text: 'Héllo 🌍' },
    { type: 'toolCall', id: 't1', name: 'look', arguments: { q: 'a' } },
  ],
};
const piUpdate = (type, contentIndex, delta) => ({
  type: 'message_update',
  assistantMessageEvent: {
    type,
    contentIndex,
    delta,
    partial: { content: piMessage.content.slice(0, contentIndex + 1) },
  },
});

export const acpUpdate = (sessionUpdate, fields, sessionId = 's') => ({
  jsonrpc: '2.0',
  method: 'session/update',
  params: { sessionId, update: { sessionUpdate, ...fields } },
});

export const ownEvents = [
  { type: 'run.started' },
  { type: 'message.delta', kind: 'thinking', delta: 'Hmm' },
  { type: 'message.delta', kind: 'text', delta: 'Héllo 🌍' },
  { type: 'tool.start', callId: 't1', name: 'look' },
  { type: 'tool.input', callId: 't1', delta: '{"q":"a"}' },
  { type: 'tool.ready', callId: 't1' },
  { type: 'run.ended', outcome: 'done' },
];

const ollama = (message, done = false) => ({ model: 'qwen', message, done });

export const samples = {
  anthropic: named(...anthropicEvents.map((event) => [event.type, event])),
  'openai-chat': sse(
    chunk({ role: 'assistant', reasoning_content: 'Hmm' }),
    chunk({ content: 'Héllo 🌍' }),
    chunk({
      tool_calls: [
        { index: 0, id: 't1', type: 'function', function: { name: 'look', arguments: '{"q"' } },
      ],
    }),
    chunk({ tool_calls: [{ index: 0, function: { arguments: ':"a"}' } }] }),
    chunk({}, 'tool_calls'),
    '[DONE]',
  ),
  'openai-responses': sse(
    { type: 'response.created', response },
    ...item(0, { summary: [] }, 'reasoning_summary_text', 'Hmm'),
    ...item(1, { content: [] }, 'output_text', 'Héllo 🌍'),
    ...item(2, { arguments: '' }, 'function_call_arguments', '{"q":"a"}'),
    {
      type: 'response.completed',
      response: { ...response, status: 'completed', output: responseItems },
    },
  ),
  gemini: sse(...geminiChunks),
  ollama: ndjson(
    ollama({ thinking: 'Hmm' }),
    ollama({ content: 'Héllo 🌍' }),
    ollama({ tool_calls: [{ function: { name: 'look', arguments: { q: 'a' } } }] }),
    ollama({ content: '' }, true),
  ),
  'ai-sdk': sse(
    { type: 'start' },
    { type: 'reasoning-start', id: '0' },
    { type: 'text-start', id: '0' },
    { type: 'reasoning-delta', id: '0', delta: 'Hmm' },
    { type: 'reasoning-end', id: '0' },
    { type: 'text-delta', id: '0', delta: 'Héllo 🌍' },
    { type: 'tool-input-available', toolCallId: 't1', toolName: 'look', input: { q: 'a' } },
    { type: 'finish' },
    '[DONE]',
  ),
  'ai-sdk-4':
    'f:{"messageId":"m"}\ng:"Hmm"\n0:"Héllo 🌍"\n9:{"toolCallId":"t1","toolName":"look","args":{"q":"a"}}\nd:{"finishReason":"tool-calls"}\n',
  'ag-ui': sse(
    { type: 'RUN_STARTED' },
    { type: 'THINKING_TEXT_MESSAGE_START' },
    { type: 'THINKING_TEXT_MESSAGE_CONTENT', delta: 'Hmm' },
    { type: 'THINKING_TEXT_MESSAGE_END' },
    { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: 'Héllo' },
    { type: 'TEXT_MESSAGE_CHUNK', delta: ' 🌍' },
    { type: 'TOOL_CALL_CHUNK', toolCallId: 't1', toolCallName: 'look', delta: '{"q"' },
    { type: 'TOOL_CALL_CHUNK', delta: ':"a"}' },
    { type: 'RUN_FINISHED' },
  ),
  acp: ndjson(
    acpUpdate('agent_thought_chunk', { content: { type: 'text', text: 'Hmm' } }),
    acpUpdate('agent_message_chunk', { content: { type: 'text', text: 'Héllo 🌍' } }),
    acpUpdate('tool_call', {
      toolCallId: 't1',
      name: 'look',
      title: 'Looking',
      rawInput: { q: 'a' },
    }),
    { jsonrpc: '2.0', id: 2, result: { stopReason: 'end_turn' } },
  ),
  pi: ndjson(
    { type: 'agent_start' },
    { type: 'message_end', message: { role: 'user', content: 'Hi' } },
    { type: 'message_start', message: { role: 'assistant', content: [] } },
    piUpdate('thinking_delta', 0, 'Hmm'),
    piUpdate('text_delta', 1, 'Héllo 🌍'),
    piUpdate('toolcall_delta', 2, '{"q":"a"}'),
    { type: 'message_end', message: piMessage },
    { type: 'agent_end', messages: [piMessage] },
  ),
  'claude-code': ndjson(
    { type: 'system', subtype: 'init', model: 'claude' },
    ...anthropicEvents.map((event) => ({ type: 'stream_event', event, parent_tool_use_id: null })),
    ...anthropicBlocks.map((part) => ({
      type: 'assistant',
      message: { id: 'm1', content: [part] },
    })),
    { type: 'result', subtype: 'success', result: 'Héllo 🌍', usage: { output_tokens: 9 } },
  ),
  codex: ndjson(
    { type: 'thread.started', thread_id: 't' },
    { type: 'item.completed', item: { id: '0', type: 'reasoning', text: 'Hmm' } },
    { type: 'item.updated', item: { id: '1', type: 'agent_message', text: 'Héllo' } },
    { type: 'item.completed', item: { id: '1', type: 'agent_message', text: 'Héllo 🌍' } },
    {
      type: 'item.completed',
      item: { id: '2', type: 'mcp_tool_call', tool: 'look', arguments: { q: 'a' } },
    },
    { type: 'turn.completed', usage: {} },
  ),
  liveturn: sse(...ownEvents),
};
