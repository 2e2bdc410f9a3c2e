const words = 'the quick brown fox jumps over a lazy dog, and then it naps.\n'.split(/(?= )/);

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

const word = (index: number): string => words[index % words.length] ?? '';

/** A tool's input in fragments of ten characters, so that 100,000 of them make 1 MB. */
const fragments = (count: number): string[] => [
  '{"text":"',
  ...times(count - 2, () => 'abcdefghi '),
  '"}',
];

const sse = (events: readonly unknown[]): string =>
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

const aiSdk = (chunks: readonly object[]): string =>
  `${sse([{ type: 'start', messageId: 'm' }, { type: 'start-step' }, ...chunks, { type: 'finish' }])}data: [DONE]\n\n`;

const chat = (deltas: readonly object[]): string =>
  `${sse(deltas.map((delta) => ({ id: 'c', model: 'm', choices: [{ index: 0, delta }] })))}data: [DONE]\n\n`;

export interface Workload {
  readonly name: string;
  /** The AI SDK's reader can take these bytes too. */
  readonly isAiSdk?: boolean;
  body(deltas: number): string;
}

export const workloads: readonly Workload[] = [
  {
    name: 'AI SDK, text',
    isAiSdk: true,
    body: (count) =>
      aiSdk([
        { type: 'text-start', id: '0' },
        ...times(count, (index) => ({ type: 'text-delta', id: '0', delta: word(index) })),
        { type: 'text-end', id: '0' },
      ]),
  },
  {
    name: 'AI SDK, tool input',
    isAiSdk: true,
    body(count) {
      const call = { toolCallId: 't', toolName: 'write' };
      const pieces = fragments(count);
      return aiSdk([
        { type: 'tool-input-start', ...call },
        ...pieces.map((inputTextDelta) => ({
          type: 'tool-input-delta',
          toolCallId: 't',
          inputTextDelta,
        })),
        { type: 'tool-input-available', ...call, input: JSON.parse(pieces.join('')) },
      ]);
    },
  },
  {
    name: 'Chat Completions, text',
    body: (count) => chat(times(count, (index) => ({ content: word(index) }))),
  },
  {
    name: 'Chat Completions, tool input',
    body: (count) =>
      chat(
        fragments(count).map((text) => ({
          tool_calls: [{ index: 0, id: 't', function: { name: 'write', arguments: text } }],
        })),
      ),
  },
  {
    name: 'Anthropic, text',
    body: (count) =>
      sse([
        { type: 'message_start', message: { type: 'message' } },
        { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
        ...times(count, (index) => ({
          type: 'content_block_delta',
          index: 0,
          delta: { type: 'text_delta', text: word(index) },
        })),
        { type: 'message_stop' },
      ]),
  },
  {
    name: 'Ollama, text',
    body: (count) =>
      times(count, (index) => {
        const line = { model: 'm', message: { content: word(index) }, done: index === count - 1 };
        return `${JSON.stringify(line)}\n`;
      }).join(''),
  },
];
