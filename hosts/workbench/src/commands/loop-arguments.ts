import { splitWord } from './command.js';

export const loopUsage = 'AGENT [--every 30s] [--times 10] PROMPT';

const unitMs = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function parseInterval(text: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|m|h|d)?$/.exec(text.toLowerCase()) ?? [];
  if (!amount) throw new Error(`--every takes a time such as 30s, 5m or 1h, not "${text}".`);
  return Math.round(Number(amount) * unitMs[unit as keyof typeof unitMs]);
}

export function formatInterval(ms: number): string {
  const [unit, size] = Object.entries(unitMs).findLast(([, size]) => ms % size === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

/** The options may stand before or after the agent. */
export function parseLoop(args: string): {
  agent: string;
  prompt: string;
  intervalMs: number;
  budget: number;
} {
  const loop = { agent: '', prompt: args, intervalMs: 30_000, budget: 10 };
  for (;;) {
    const [word, rest] = splitWord(loop.prompt.replace(/^(--\w+)=/, '$1 '));
    const [value, afterValue] = splitWord(rest);
    if (word.startsWith('--')) {
      if (word === '--every') loop.intervalMs = parseInterval(value);
      else if (word !== '--times')
        throw new Error(`${word} is not an option. Use: /loop ${loopUsage}`);
      else if (/^\d{1,9}$/.test(value)) loop.budget = Number(value);
      else throw new Error(`--times takes a whole number, not "${value}".`);
      loop.prompt = afterValue;
    } else if (word && !loop.agent) {
      loop.agent = word;
      loop.prompt = rest;
    } else if (word) return loop;
    else throw new Error(`Use: /loop ${loopUsage}`);
  }
}
