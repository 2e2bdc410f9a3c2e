import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { english } from './english.js';

/** A text with `{name}` placeholders, or one such text per plural category of `count`. */
type Phrase = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });

export type StringKey = keyof typeof english;

/** Gives an element its text, in the reader's language. */
export class StringsController implements ReactiveController {
  readonly locale = 'en';

  constructor(host: ReactiveControllerHost & HTMLElement) {
    host.addController(this);
  }

  hostConnected(): void {}

  text(key: StringKey, values: Record<string, string | number> = {}): string {
    const phrase = english[key] as Phrase;
    const template =
      typeof phrase === 'string'
        ? phrase
        : (phrase[new Intl.PluralRules(this.locale).select(Number(values.count))] ?? phrase.other);
    return template.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
      (values[name] ?? placeholder).toLocaleString(this.locale),
    );
  }
}
