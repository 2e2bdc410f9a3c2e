import { nothing, type ElementPart } from 'lit';
import { directive, Directive } from 'lit/directive.js';
import { appendedText, type TextPart } from '../../../core/src/index.js';

interface TextSink {
  text: string;
  appendText?(delta: string): void;
}

class StreamTextDirective extends Directive {
  #shown: TextPart | undefined;

  override update({ element }: ElementPart, [part]: [TextPart]): unknown {
    const sink = element as Element & TextSink;
    const delta = this.#shown && appendedText(this.#shown, part);
    if (delta === undefined || !sink.appendText) sink.text = part.text;
    else if (delta) sink.appendText(delta);
    this.#shown = part;
    return nothing;
  }

  render(part: TextPart): unknown {
    return part;
  }
}

/** Feeds a part to an element by `appendText`, so that a frame costs no more than its new text. */
export const streamText = directive(StreamTextDirective);
