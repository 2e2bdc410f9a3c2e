import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { chatStrings } from './chat.js';
import { diffStrings } from './diff.js';
import type { Phrase, StringKey } from './english.js';
import { languageOf, onLanguageChange, phraseFor } from './languages.js';
import { markdownStrings } from './markdown.js';
import { productStrings } from './product.js';

export type { StringKey };

type Values = Record<string, string | number>;

type Table = Partial<Record<StringKey, Phrase>>;

/** The English that has loaded. An element that loads late may bring its own. */
const english: Table = { ...chatStrings, ...productStrings, ...markdownStrings, ...diffStrings };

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
export function translate(locale: string, key: StringKey, values: Values = {}): string {
  const translated = phraseFor(locale, key);
  const phrase: Phrase = translated ?? phraseFor('en', key) ?? english[key] ?? key;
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
  #locale: string | undefined;
  #stopListening: (() => void) | undefined;

  constructor(host: ReactiveControllerHost & HTMLElement, ownEnglish?: Table) {
    Object.assign(english, ownEnglish);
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
    return translate(this.locale, key, values);
  }

  number(value: number, options?: Intl.NumberFormatOptions): string {
    return formatNumber(this.locale, value, options);
  }
}
