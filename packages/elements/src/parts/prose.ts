import { continuesText, type Part, type TextPart } from '#core';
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
