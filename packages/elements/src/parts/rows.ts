import type { Part, SourcePart, ToolPart } from '../../../core/src/index.js';
import { kindOf } from '../tool-row/describe.js';

export interface ToolGroup {
  readonly type: 'group';
  readonly id: string;
  readonly calls: readonly ToolPart[];
}

/** The sources that arrived at one place, by their numbers in the message's list. */
export interface Citations {
  readonly type: 'citations';
  readonly id: string;
  readonly numbers: number[];
}

export type Row = Part | ToolGroup | Citations;

export interface Layout {
  /** A group's line comes before its calls, which stay in the list so that they keep their DOM. */
  readonly rows: readonly Row[];
  readonly groupOf: ReadonlyMap<Row, ToolGroup>;
  /** Each source once, in the order of their numbers. */
  readonly sources: readonly SourcePart[];
}

const isLookup = (row: Row | undefined): row is ToolPart =>
  row?.type === 'tool' &&
  row.state === 'done' &&
  !row.parts?.length &&
  !row.diffs?.length &&
  ['read', 'search'].includes(kindOf(row));

function isDrawn(part: Part): boolean {
  if (part.type !== 'text' && part.type !== 'thinking') return part.type !== 'step';
  // Searching a long text that is still growing would flatten the string on every frame.
  return part.text.length > 64 || part.text.trim() !== '';
}

function withCitations(parts: readonly Part[], sources: SourcePart[]): Row[] {
  const rows: Row[] = [];
  const numbers = new Map<string | undefined, number>();
  for (const part of parts) {
    if (part.type !== 'source') {
      rows.push(part);
      continue;
    }
    const key = part.url ?? part.title ?? part.excerpt;
    const number = numbers.get(key) ?? sources.push(part);
    numbers.set(key, number);
    const last = rows.at(-1);
    if (last?.type === 'text') rows.push({ type: 'citations', id: part.id, numbers: [number] });
    if (last?.type === 'citations' && !last.numbers.includes(number)) last.numbers.push(number);
  }
  // At the very end they would only repeat the list that follows them.
  return rows.at(-1)?.type === 'citations' ? rows.slice(0, -1) : rows;
}

/** Decides what is drawn, and folds each run of reads and searches that succeeded into a group. */
export function layOut(parts: readonly Part[], mayFold: (call: ToolPart) => boolean): Layout {
  const sources: SourcePart[] = [];
  const rows: Row[] = [];
  const groupOf = new Map<Row, ToolGroup>();
  let calls: ToolPart[] = [];
  const endRun = (): void => {
    if (calls.length > 1) {
      const group: ToolGroup = { type: 'group', id: calls[0]?.id ?? '', calls };
      rows.push(group);
      for (const call of calls) groupOf.set(call, group);
    }
    rows.push(...calls);
    calls = [];
  };
  for (const row of withCitations(parts.filter(isDrawn), sources)) {
    if (isLookup(row) && mayFold(row)) {
      calls.push(row);
    } else {
      endRun();
      rows.push(row);
    }
  }
  endRun();
  return { rows, groupOf, sources };
}
