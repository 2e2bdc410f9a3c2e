import type { AgentEvent, NewMessage, Part } from '../../packages/core/src/index.js';

const sentence = (n: number): string =>
  `Step ${n} reads the **cart**, applies \`discount(${n})\` and rounds the total once at the end. `;
const code = (n: number): string =>
  `\`\`\`ts\n${`const total${n} = lines.map((line) => line.cents * ${n});\n`.repeat(6)}\`\`\`\n\n`;
const table = (n: number): string =>
  `| Cart | Total |\n| --- | --- |\n${`| ${n} | 9.05 |\n`.repeat(4)}\n`;
const list = (n: number): string => `${`- ${sentence(n)}\n`.repeat(3)}\n`;
const prose = (n: number): string => `${sentence(n).repeat(3)}\n\n`;
const blocks = [code, table, list, prose, prose];

const section = (n: number): string => prose(n) + blocks[n % blocks.length]?.(n);

/** Prompts, and replies with thinking, tool calls and markdown. Every history ends alike. */
export function mixedHistory(count: number): NewMessage[] {
  return Array.from({ length: count }, (_, index) => {
    const n = count - index;
    if (n % 2 === 0) {
      return { id: `m${n}`, role: 'user', parts: [{ type: 'text', id: '0', text: sentence(n) }] };
    }
    const calls = ['read', 'search', 'exec'].slice(0, n % 4).map((name): Part => ({
      type: 'tool',
      id: name,
      callId: name,
      name,
      state: 'done',
      input: { path: `src/${n}.ts` },
      output: code(n),
    }));
    const parts: Part[] = [
      { type: 'thinking', id: '0', text: prose(n) },
      ...calls,
      { type: 'text', id: '1', text: section(n) },
    ];
    return { id: `m${n}`, role: 'assistant', parts, usage: { inputTokens: n, outputTokens: 100 } };
  });
}

/** A reply of about 15 KB, in deltas of 16 characters. */
export function replyDeltas(): AgentEvent[] {
  const text = Array.from({ length: 30 }, (_, n) => section(n)).join('');
  return (text.match(/.{1,16}/gs) ?? []).map((delta) => ({
    type: 'message.delta',
    kind: 'text',
    delta,
  }));
}
