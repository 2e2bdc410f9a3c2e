import { nothing, type ElementPart } from 'lit';
import { directive, Directive } from 'lit/directive.js';
import { appendedText, type TextPart } from '#core';

interface TextSink {
  text: string;
  appendText?(delta: string): void;
}

type Pieces = readonly TextPart[];

const textOf = (pieces: Pieces): string => pieces.map(({ text }) => text).join('');

/** What was added at the very end, or undefined if anything else may have changed. */
function addedBetween(before: Pieces, after: Pieces): string | undefined {
  let added: string | undefined = '';
  for (const [index, piece] of before.entries()) {
    const later = after[index];
    if (added !== '' || !later) return undefined;
    added = appendedText(piece, later);
  }
  return added === undefined ? undefined : added + textOf(after.slice(before.length));
}

class StreamTextDirective extends Directive {
  #shown: Pieces | undefined;

  override update({ element }: ElementPart, [pieces]: [Pieces]): unknown {
    const sink = element as Element & TextSink;
    const added = this.#shown && addedBetween(this.#shown, pieces);
    if (added === undefined || !sink.appendText) sink.text = textOf(pieces);
    else if (added) sink.appendText(added);
    this.#shown = pieces;
    return nothing;
  }

  render(pieces: Pieces): unknown {
    return pieces;
  }
}

/** Feeds text parts to an element by `appendText`, so that a frame costs no more than its new text. */
export const streamText = directive(StreamTextDirective);
