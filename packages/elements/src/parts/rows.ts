import {
  isBlankText,
  passagesOf,
  type Part,
  type SourcePart,
  type TextPart,
  type ToolPart,
} from '#core';
import type { Citation } from '../components/stream-message/citation-marks.js';
import { kindOf } from '../components/tool-row/describe.js';

export interface ToolGroup {
  readonly type: 'group';
  readonly id: string;
  readonly calls: readonly ToolPart[];
}

/** Text parts that read as one markdown, and the numbers of the sources that came with them. */
export interface Prose {
  readonly type: 'prose';
  readonly id: string;
  readonly pieces: TextPart[];
  readonly cited: Set<number>;
}

export type Row = Part | Prose | ToolGroup | { readonly type: 'sources'; readonly id: '' };

export interface Layout {
  /** A group's line comes before its calls, which stay in the list so that they keep their DOM. */
  readonly rows: readonly Row[];
  readonly groupOf: ReadonlyMap<Row, ToolGroup>;
  /** Each source once, in the order of their numbers. */
  readonly sources: readonly SourcePart[];
  /** Every source part, with the number that it is shown under. */
  readonly numbered: readonly NumberedSource[];
}

export type NumberedSource = SourcePart & { readonly number: number };

/** What a passage marks: the claims in its own text, or if no source has any, whatever it numbers. */
export function citationsIn({ pieces }: Prose, { numbered }: Layout): Citation[] | undefined {
  if (numbered.length === 0) return undefined;
  if (!numbered.some(({ marks }) => marks)) return [...numbered];
  let length = 0;
  const starts = new Map(pieces.map(({ id, text }) => [id, (length += text.length) - text.length]));
  return numbered.flatMap(({ marks = [], ...source }) =>
    marks.flatMap(({ partId, offset }) => {
      const start = starts.get(partId);
      return start === undefined ? [] : { ...source, offset: start + offset };
    }),
  );
}

const isLookup = (row: Row | undefined): row is ToolPart =>
  row?.type === 'tool' &&
  row.state === 'done' &&
  !row.parts?.length &&
  !row.diffs?.length &&
  ['read', 'search'].includes(kindOf(row));

function joinProse(
  parts: readonly Part[],
  sources: SourcePart[],
  numbered: NumberedSource[],
): Row[] {
  const rows: Row[] = [];
  const numbers = new Map<string | undefined, number>();
  const passageFrom = new Map(passagesOf(parts).map((pieces) => [pieces[0], pieces]));
  let prose: Prose | undefined;
  for (const part of parts) {
    if (part.type === 'source') {
      const key = part.url ?? part.title ?? part.excerpt;
      const number = numbers.get(key) ?? sources.push(part);
      numbers.set(key, number);
      if (!part.marks) prose?.cited.add(number);
      numbered.push({ ...part, number });
    } else if (part.type !== 'text') {
      if (part.type === 'thinking' && isBlankText(part)) continue;
      if (part.type !== 'step') rows.push(part);
      prose = undefined;
    } else {
      const pieces = passageFrom.get(part);
      if (pieces) rows.push((prose = { type: 'prose', id: part.id, pieces, cited: new Set() }));
    }
  }
  // Marks that all stand in one place would only repeat the list of sources.
  const citing = rows.filter((row): row is Prose => row.type === 'prose');
  if (citing.length === 1) citing[0]?.cited.clear();
  return rows;
}

/** Decides what is drawn, and folds each run of reads and searches that succeeded into a group. */
export function layOut(parts: readonly Part[], mayFold: (call: ToolPart) => boolean): Layout {
  const sources: SourcePart[] = [];
  const numbered: NumberedSource[] = [];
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
  for (const row of joinProse(parts, sources, numbered)) {
    if (isLookup(row) && mayFold(row)) {
      calls.push(row);
    } else {
      endRun();
      rows.push(row);
    }
  }
  endRun();
  // The list belongs to the answer, so it comes before any suggestions for what to ask next.
  const afterAnswer = rows.findLastIndex(({ type }) => type !== 'custom') + 1;
  if (sources.length > 0) rows.splice(afterAnswer, 0, { type: 'sources', id: '' });
  return { rows, groupOf, sources, numbered };
}

/**
 * Rows by the hundred of their ids. Lit's `repeat` leaves a comment node behind for each item that
 * it removes, so a long run would pile them up. A batch that goes takes those of its rows with it.
 */
export function inBatches(rows: readonly Row[]): Map<number, Row[]> {
  const batches = new Map<number, Row[]>();
  let number = 0;
  for (const row of rows) {
    number = Math.max(number, Math.floor(Number(row.id) / 100) || 0);
    if (!batches.get(number)?.push(row)) batches.set(number, [row]);
  }
  return batches;
}
