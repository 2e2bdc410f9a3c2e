import type { AgentEvent, Message } from '#core';
import type { Inspection } from '#sources';
import { repliesOf } from './summary.js';

/** One event, or a run of deltas that extend the same thing. */
interface Row {
  readonly event: AgentEvent;
  readonly firstLine: number | undefined;
  lastLine: number | undefined;
  deltas: string[];
}

const framings = {
  sse: 'server-sent events',
  json: 'JSON',
  'json-string': 'JSON',
  'data-stream': 'coded lines',
  html: 'HTML',
  text: 'plain text',
};

const widestDetail = 100;

/** A stream's text must not be able to drive the terminal. */
const printable = (text: string): string =>
  text.replace(
    /(?!\n)\p{Cc}|[\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, ' ');

const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;

const targetOf = (event: AgentEvent): string =>
  JSON.stringify(event, ['type', 'kind', 'partId', 'callId', 'parentCallId']);

function rowsOf(events: Inspection['events']): Row[] {
  const rows: Row[] = [];
  for (const { event, line } of events) {
    const last = rows.at(-1);
    if ('delta' in event && last && targetOf(last.event) === targetOf(event)) {
      last.deltas.push(event.delta);
      last.lastLine = line;
    } else {
      const deltas = 'delta' in event ? [event.delta] : [];
      rows.push({ event, firstLine: line, lastLine: line, deltas });
    }
  }
  return rows;
}

const hiddenFields = /^(type|native|delta|partId|epoch|seq|time)$/;

function detailOf({ event, deltas }: Row): string {
  const fields = Object.entries(event)
    .filter(([name, value]) => value !== undefined && !hiddenFields.test(name))
    .map(
      ([name, value]) =>
        `${name}=${typeof value === 'string' && /^[\w./:-]+$/.test(value) ? value : JSON.stringify(value)}`,
    );
  if (deltas.length > 0) fields.push(JSON.stringify(deltas.join('')));
  const detail = fields.join(' ');
  return detail.length > widestDetail ? `${detail.slice(0, widestDetail - 1)}…` : detail;
}

function eventLines(events: Inspection['events']): string[] {
  const cells = rowsOf(events).map((row) => {
    const { event, firstLine = '', lastLine = '', deltas } = row;
    const place = firstLine === lastLine ? String(firstLine) : `${firstLine}-${lastLine}`;
    return { place, name: event.type + (deltas.length > 1 ? ` ×${deltas.length}` : ''), row };
  });
  const placeWidth = cells.reduce((width, { place }) => Math.max(width, place.length), 4);
  const nameWidth = cells.reduce((width, { name }) => Math.max(width, name.length), 0);
  const lines = cells.map(({ place, name, row }) =>
    `${place.padStart(placeWidth)}  ${name.padEnd(nameWidth)}  ${detailOf(row)}`.trimEnd(),
  );
  return [`${'Line'.padStart(placeWidth)}  Event`, ...lines];
}

function outcomeOf({ outcome, error, finishReason }: Partial<Message>): string {
  if (error) return `failed (${error.code}): ${oneLine(error.message)}`;
  if (finishReason === 'length') return `${outcome}, cut short by the token limit`;
  return finishReason === 'refusal' ? `${outcome}, refused` : (outcome ?? 'done');
}

function problemsOf(inspection: Inspection, reply: Partial<Message>): string[] {
  const at = (line: number | undefined): string => (line === undefined ? '' : `line ${line}: `);
  const problems = inspection.diagnostics.map(({ line, message }) => at(line) + oneLine(message));
  for (const part of reply.parts ?? []) {
    if (part.type !== 'tool' || part.input !== null) continue;
    const last = inspection.events.findLast(
      ({ event }) => event.type === 'tool.input' && event.callId === part.callId,
    );
    problems.push(`${at(last?.line)}The input of ${oneLine(part.name)} is not valid JSON.`);
  }
  if (reply.error) problems.push(at(inspection.errorLine) + oneLine(reply.error.message));
  return problems;
}

/** Why the run failed, as one line. */
export const causeOf = (inspection: Inspection): string =>
  `${printable(oneLine(repliesOf(inspection).at(-1)?.error?.message ?? ''))}\n`;

export function reportOf(inspection: Inspection): string {
  const { format = 'not recognised', framing, status, events } = inspection;
  const reply: Partial<Message> = repliesOf(inspection).at(-1) ?? {};
  const { model, usage } = reply;
  const facts = {
    Format: framing ? `${format} (${framings[framing]})` : format,
    Status: status === 200 ? undefined : `HTTP ${status}`,
    Model: model && oneLine(model),
    Tokens: usage && `${usage.inputTokens ?? '?'} in, ${usage.outputTokens ?? '?'} out`,
    Outcome: outcomeOf(reply),
  };
  const problems = problemsOf(inspection, reply);
  const lines = [
    ...Object.entries(facts).flatMap(([name, fact]) => (fact ? `${name.padEnd(8)} ${fact}` : [])),
    '',
    ...eventLines(events),
    '',
    problems.length > 0 ? `${count(problems.length, 'problem')}:` : 'No problems.',
    ...problems.map((problem) => `  ${problem}`),
  ];
  return `${printable(lines.join('\n'))}\n`;
}
