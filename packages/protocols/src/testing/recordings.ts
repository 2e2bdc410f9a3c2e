import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** The bodies that the scripts in test/ci/frameworks recorded for a protocol, by name. */
export const recordingsOf = (protocol): Record<string, string> =>
  JSON.parse(
    gunzipSync(readFileSync(new URL(`../formats/${protocol}/recordings.json.gz`, import.meta.url))),
  );

/** What a reader sees of a reply, in order, as a line for each part. */
export const outline = ({ parts = [] }) =>
  parts.flatMap((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'thinking') return `(${part.text})`;
    if (part.type !== 'tool') return [];
    const result = part.output ?? part.error;
    const line = `${part.name} ${JSON.stringify(part.input)} ${part.state}${result ? `: ${result}` : ''}`;
    return outline(part).length > 0 ? [line, outline(part)] : line;
  });
