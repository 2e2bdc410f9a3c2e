// Streams a flood of what each leniency looks for through the parser, at one size and at ten times
// that. A linear rule takes about ten times as long, and a quadratic one about a hundred.
import {
  isContainer,
  MarkdownStream,
  parseInline,
  splitRow,
  type Block,
} from '../../packages/markdown/src/index.js';
import { directionOf } from '../../packages/markdown/src/leniencies/spans.js';
import { texAsMeant } from '../../packages/markdown/src/leniencies/tex.js';

const SIZE = 20_000;
const DELTA = 333;

/** What a text starts with, and what it then repeats. Where it can, that stays one block. */
const floods: Record<string, [start: string, repeated: string]> = {
  'fence after prose': ['', 'Run it:```sh x y\n'],
  'closer with prose after it': ['', '```js\na\n```Then run it.\n'],
  'closer after code': ['```js\n', 'let a = "```";\n'],
  'nested fences': ['```markdown\n', '```js\n'],
  'indented fence': ['', '     ```js\n     a\n     ```\n'],
  'code left of its item': ['1. a\n   ```sh\n', 'make all\n'],
  'patch envelope': ['*** Begin Patch\n*** Add File: a\n', '+line\n'],
  'items indented too little': ['1. a\n', '  - item\n'],
  'items indented too much': ['Steps:\n', '      - item\n'],
  'miscounted table': ['| a | b |\n|---|\n', '| 1 | 2 | 3 |\n'],
  'rows that never become a table': ['', '| a | b |\n'],
  alerts: ['> [!NOTE]\n', '> [!TIP] text\n'],
  'unused definitions': ['', '[name]: /a/path\n'],
  legends: ['', '[1]: timeout\n'],
  'spaces in addresses': ['', '[a](b c.md) [a](b c '],
  'emphasis beside any script': ['', 'ก**"ข"**ค '],
  'space inside bold': ['', '**Note: **a **b, '],
  'double underscores': ['', '__init__.py __a '],
  'citation markers': ['', '\ue200cite\ue202turn0\ue201 \ue200cite '],
  direction: ['', 'npm שלום עולם `a '],
  'padded and touching dollars': ['', '$ x + y $ $k$th 12 $ and '],
  'bare environments': ['', '\\begin{align} and then '],
  'blank lines in a formula': ['$$\n', 'a + b \\\\\n\n'],
  'signs in a formula': ['', '$$5% \\text{a_b} \\begin{eqnarray}$$ '],
  'math fence': ['```math\n', 'a + b \\\\\n'],
};

function readInline(source: string, live: boolean): void {
  directionOf(source);
  for (const node of parseInline(source, { live, streaming: true, links: {}, onLabel() {} }))
    if (typeof node === 'object' && node.type === 'formula') texAsMeant(node.tex);
}

/** Reads what the views would: the items of each block that may have changed. */
function readChanged(block: Block, stableOf: WeakMap<Block, number>): void {
  const changed = block.items.slice(stableOf.get(block) ?? 0);
  stableOf.set(block, block.stable);
  if (block.type === 'code') return;
  for (const item of changed) {
    if (isContainer(block)) readChanged(item as Block, stableOf);
    else if (block.type !== 'table') readInline(item as string, !block.closed);
    else for (const cell of splitRow(item as string, block.columns.length)) readInline(cell, false);
  }
}

function cpuMs(text: string): number {
  const before = process.cpuUsage();
  const stream = new MarkdownStream();
  const stableOf = new WeakMap<Block, number>();
  for (let at = 0; at < text.length; at += DELTA) {
    stream.write(text.slice(at, at + DELTA));
    readChanged(stream.read(at + DELTA >= text.length), stableOf);
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

console.log(`| Rule | ${(10 * SIZE) / 1000} KB | Over ${SIZE / 1000} KB |\n| --- | ---: | ---: |`);
for (const [rule, [start, repeated]] of Object.entries(floods)) {
  const flood = (size: number): string => start + repeated.repeat(size / repeated.length);
  const small = (): number => cpuMs(flood(SIZE));
  // Both sizes stream as much in all, and the small runs stand on both sides of the large one, so
  // that neither the compiler nor a busy spell on the machine favours one.
  small();
  const times = Array.from({ length: 5 }, small);
  const large = cpuMs(flood(10 * SIZE));
  times.push(...Array.from({ length: 5 }, small));
  const mean = times.reduce((a, b) => a + b) / times.length;
  console.log(`| ${rule} | ${large.toFixed(0)} ms | ${(large / mean).toFixed(1)}× |`);
}
