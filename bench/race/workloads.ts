// Seeded markdown that looks like an LLM answer, cut into token-sized deltas.
const WORDS =
  `the a of to and in that is for with when each every this your request response cache server client
stream buffer value token parser render update state handler queue timeout retry error result query index
should returns keeps avoids reads writes before after without because usually instead faster small large`.split(
    /\s+/,
  );
const SENTINELS = 20;

export interface Sentinel {
  word: string;
  /** Where in the text it ends, and the frame that completes it. */
  offset: number;
  frame: number;
}

export interface Workload {
  /** The deltas of each frame. */
  frames: string[][];
  /** Unique words, by which the driver sees how much text has arrived. */
  sentinels: Sentinel[];
}

type Make = (index: number) => string;

function random(seed: number): () => number {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function writer(size: number, seed: number): Record<string, () => string> {
  const next = random(seed);
  const int = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  const pick = (items: string[]): string => items[int(0, items.length - 1)] ?? '';
  const times = (count: number, make: Make): string[] =>
    Array.from({ length: count }, (_, i) => make(i));
  const word = (): string => pick(WORDS);
  const words = (low: number, high: number): string => times(int(low, high), word).join(' ');
  const capital = (s: string): string => s.charAt(0).toUpperCase() + s.slice(1);
  const name = (): string => word() + capital(word());
  const inline = (): string =>
    pick([
      `**${words(1, 3)}**`,
      `*${words(1, 2)}*`,
      `\`${name()}()\``,
      `\`${name()}\``,
      `[${words(1, 3)}](https://example.invalid/${word()})`,
      word(),
      word(),
    ]);
  // "§" marks a place where a sentinel may go.
  const sentence = (): string => `${capital(words(3, 7))} ${inline()} § ${words(2, 8)}.`;
  const paragraph = (): string => times(int(2, 4), sentence).join(' ') + '\n';
  const item = (): string =>
    `- ${sentence()}\n` + (next() < 0.2 ? `  - ${words(3, 7)}\n  - ${words(3, 7)}\n` : '');
  const head = '| Name | Type | Default | Notes |\n| --- | --- | ---: | --- |\n';
  const row = (): string =>
    `| \`${name()}\` | ${word()} | ${int(0, 9999)} | ${words(1, 4)} § ${inline()} |\n`;
  const javascript = (): string => `// ${words(3, 6)} §
export async function ${name()}(input, options = {}) {
  const ${name()} = await client.${name()}("${word()}", ${int(1, 999)});
  if (!input || input.length > ${int(1, 99)}) {
    throw new Error(\`${words(2, 4)}: \${input}\`);
  }
  return input.map((item) => item.${name()} * ${int(2, 9)}); // §
}

`;
  const python = (): string => `def ${word()}_${word()}(items, limit=${int(1, 99)}):
    # ${words(3, 6)} §
    for item in items:
        if item.size > limit:
            yield f"${word()} {item.name}"

`;
  const fence = (language: string, body: string): string =>
    `\`\`\`${language}\n${body.trimEnd()}\n\`\`\`\n`;
  const fill = (make: Make): string => {
    let text = '';
    for (let i = 0; text.length < size; i++) text += make(i);
    return text;
  };
  const extras = [
    () => fence('javascript', times(int(1, 2), javascript).join('')),
    () => times(int(3, 6), item).join(''),
    () => head + times(int(3, 6), row).join(''),
    () => fence('python', times(int(1, 3), python).join('')),
    () => times(int(3, 5), (i) => `${i + 1}. ${sentence()}\n`).join('') + `\n> ${sentence()}\n`,
  ];
  const section = (i: number): string =>
    `## ${capital(words(2, 5))}\n\n${times(int(1, 2), paragraph).join('\n')}\n${extras[i % extras.length]?.()}\n`;
  const prefixed = (prefix: string, text: string): string => text.replace(/^(?=.)/gm, prefix);
  const hunk = (i: number): string =>
    `@@ -${i * 20 + 1},9 +${i * 20 + 1},9 @@\n` +
    javascript()
      .replace(/^(?=[^])/gm, ' ')
      .replace(/^ ( +const .*\n)/m, (_, line: string) => `-${line}+${line.replace('await ', '')}`);
  return {
    mixed: () => fill(section),
    code: () => fence('javascript', fill(javascript)),
    table: () => head + fill(row),
    list: () => fill(item),
    paragraph: () => fill(() => `${sentence()} `),
    quotation: () => fill(() => `> ${paragraph()}>\n`),
    'dense-code': () =>
      fence(
        'javascript',
        fill(() => javascript().replace(/\n$/, '')),
      ),
    'code-in-list': () =>
      `1. Run this:\n\n${prefixed('   ', fence('javascript', fill(javascript)))}`,
    lenient: () =>
      fill(
        () =>
          `> [!NOTE]\n> **${word()}: **${sentence()}\n\n` +
          `See [${word()}](My Notes/${word()}.md) and __init__.py.\ue200cite\ue202turn0\ue201\n\n` +
          `1. ${sentence()}\n  - Run:\`\`\`sh\nmake ${word()}\n\`\`\`\n\n` +
          `| a | b |\n|---|\n| 12 $ | 30 $ |\n\n[${word()}]: unused\n\n${paragraph()}\n`,
      ),
    diff: () => fence('diff', `--- a/client.js\n+++ b/client.js\n${fill(hunk)}`),
  };
}

export const WORKLOADS = Object.keys(writer(0, 0));

/** Makes `size` characters of markdown, paced to take about `frames` frames. */
export function workload(
  kind: string,
  size: number,
  { seed = 1, frames: frameCount = 300 } = {},
): Workload {
  const [first = '', ...rest] = writer(size, seed)[kind]?.().split(' §') ?? [];
  const marks: Omit<Sentinel, 'frame'>[] = [];
  let text = first;
  const mark = (): void => {
    const word = `zq${String(marks.length).padStart(2, '0')}xk`;
    text += word;
    marks.push({ word, offset: text.length });
  };
  for (const part of rest) {
    if (text.length >= (marks.length * size) / SENTINELS) {
      text += ' ';
      mark();
    }
    text += part;
  }
  text = text.trimEnd() + '\n\nThat is all ';
  mark();

  const next = random(seed + 1);
  const deltas: string[] = [];
  for (let at = 0; at < text.length;)
    deltas.push(text.slice(at, (at += 2 + Math.floor(next() * 5))));
  const perFrame = Math.max(1, Math.round(size / 4 / frameCount));
  const frames: string[][] = [];
  for (let i = 0; i < deltas.length; i += perFrame) frames.push(deltas.slice(i, i + perFrame));
  let sent = 0;
  const ends = frames.map((frame) => (sent += frame.join('').length));
  return {
    frames,
    sentinels: marks.map((m) => ({ ...m, frame: ends.findIndex((end) => end >= m.offset) })),
  };
}
