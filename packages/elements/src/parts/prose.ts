import { continuesText, type Part, type TextPart } from '#core';
import { argumentOf, textOf as valueAsText } from '../components/tool-row/describe.js';
import { layOut, type NumberedSource } from './rows.js';

function joined(parts: readonly Part[], textOf: (part: TextPart) => string): string {
  let prose = '';
  let before: TextPart | undefined;
  for (const part of parts) {
    if (part.type === 'text' && part.text) {
      prose +=
        !prose || (before && continuesText(before, part)) ? textOf(part) : `\n\n${textOf(part)}`;
      before = part;
    } else if (!['text', 'source', 'custom'].includes(part.type)) {
      before = undefined;
    }
  }
  return prose;
}

/** What was said, as it was written. */
export const proseOf = ({ parts }: { readonly parts: readonly Part[] }): string =>
  joined(parts, ({ text }) => text);

/** All the text in some parts that is not their prose, for searching. */
export function detailsOf(parts: readonly Part[]): string {
  const texts = parts.flatMap((part) => {
    switch (part.type) {
      case 'thinking':
        return part.text;
      case 'tool': {
        const { title, name, liveOutput, output, error, parts = [] } = part;
        const call = [
          title ?? `${name} ${argumentOf(part)}`,
          liveOutput,
          valueAsText(output),
          error,
        ];
        return [...call, proseOf({ parts }), detailsOf(parts)];
      }
      case 'plan':
        return [part.text, ...part.entries.map(({ text }) => text)];
      case 'notice':
        return [part.text, part.detail];
      case 'source':
        return part.title;
      case 'file':
        return part.name;
      default:
        return [];
    }
  });
  return texts.filter(Boolean).join('\n');
}

function linkTo({ number, url = '' }: NumberedSource): string {
  return /^https?:\/\/[^\s<>]+$/i.test(url) ? `[[${number}]](<${url}>)` : `[${number}]`;
}

/** What was said, with each citation as a markdown link. */
export function citedProseOf({ parts }: { readonly parts: readonly Part[] }): string {
  const { numbered } = layOut(parts, () => false);
  const marks = numbered
    .flatMap((source) => source.marks?.map((mark) => ({ ...mark, link: linkTo(source) })) ?? [])
    .sort((a, b) => a.offset - b.offset);
  if (marks.length === 0) {
    return proseOf({ parts }).replace(/(`+)[^]*?\1|\[(\d+)\](?![(:])/g, (written, _, label) => {
      const source = numbered[label - 1];
      return source ? linkTo(source) : written;
    });
  }
  return joined(parts, ({ id, text }) =>
    marks
      .filter(({ partId }) => partId === id)
      .reduceRight(
        (rest, { offset, link }) => rest.slice(0, offset) + link + rest.slice(offset),
        text,
      ),
  );
}
