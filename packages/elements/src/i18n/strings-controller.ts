import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Phrase, StringKey } from './english.js';
import { languageOf, onLanguageChange, phraseFor } from './languages.js';
import { markdownStrings } from './markdown.js';

export type { StringKey };

type Values = Record<string, string | number>;

type Table = Partial<Record<StringKey, Phrase>>;

// Making an `Intl` object costs far more than using one.
const numberFormats = new Map<string, Intl.NumberFormat>();
const pluralRules = new Map<string, Intl.PluralRules>();

function cached<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

function formatNumber(
  locale: string,
  value: number,
  options: Intl.NumberFormatOptions = {},
): string {
  const make = (): Intl.NumberFormat => new Intl.NumberFormat(locale, options);
  return cached(numberFormats, locale + JSON.stringify(options), make).format(value);
}

/** One of the kit's texts in a language, or else in English, with its placeholders filled in. */
export function translate(
  locale: string,
  key: StringKey,
  values: Values = {},
  english: readonly Table[] = [markdownStrings],
): string {
  const translated = phraseFor(locale, key);
  const phrase: Phrase =
    translated ?? phraseFor('en', key) ?? english.find((table) => key in table)?.[key] ?? key;
  const language = translated ? locale : 'en';
  const category = (): Intl.LDMLPluralRule =>
    cached(pluralRules, language, () => new Intl.PluralRules(language)).select(
      Number(values.count),
    );
  const template = typeof phrase === 'string' ? phrase : (phrase[category()] ?? phrase.other);
  return template.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
    const value = values[name] ?? placeholder;
    return typeof value === 'number' ? formatNumber(locale, value) : value;
  });
}

/** Gives an element text and numbers in the reader's language, and updates it when that changes. */
export class StringsController implements ReactiveController {
  readonly #host: ReactiveControllerHost & HTMLElement;
  readonly #english: readonly Table[];
  #locale: string | undefined;
  #stopListening: (() => void) | undefined;

  /** An element names the English that it uses, so that a page loads only that of the elements it draws. */
  constructor(host: ReactiveControllerHost & HTMLElement, ...english: [Table, ...Table[]]) {
    this.#english = [...english, markdownStrings];
    this.#host = host;
    host.addController(this);
  }

  get locale(): string {
    return (this.#locale ??= languageOf(this.#host));
  }

  hostConnected(): void {
    const refresh = (): void => {
      this.#locale = undefined;
      this.#host.requestUpdate();
    };
    this.#stopListening = onLanguageChange(refresh);
    // An element that was moved may have arrived in another language.
    if (this.#locale && this.#locale !== languageOf(this.#host)) refresh();
  }

  hostDisconnected(): void {
    this.#stopListening?.();
  }

  text(key: StringKey, values?: Values): string {
    return translate(this.locale, key, values, this.#english);
  }

  number(value: number, options?: Intl.NumberFormatOptions): string {
    return formatNumber(this.locale, value, options);
  }
}
