import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Phrase, StringKey } from './english.js';
import { languageOf, onLanguageChange, phraseFor } from './languages.js';

// Making an `Intl` object costs far more than using one.
const numberFormats = new Map<string, Intl.NumberFormat>();
const pluralRules = new Map<string, Intl.PluralRules>();

function cached<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

/** Gives an element text and numbers in the reader's language. It brings only the English it uses. */
export class OwnStringsController<Key extends StringKey> implements ReactiveController {
  readonly #host: ReactiveControllerHost & HTMLElement;
  readonly #english: Record<Key, Phrase>;
  #locale: string | undefined;
  #stopListening: (() => void) | undefined;

  constructor(host: ReactiveControllerHost & HTMLElement, english: Record<Key, Phrase>) {
    this.#english = english;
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

  text(key: Key, values: Record<string, string | number> = {}): string {
    const translated = phraseFor(this.locale, key);
    const phrase: Phrase = translated ?? phraseFor('en', key) ?? this.#english[key];
    const language = translated ? this.locale : 'en';
    const category = (): Intl.LDMLPluralRule =>
      cached(pluralRules, language, () => new Intl.PluralRules(language)).select(
        Number(values.count),
      );
    const template = typeof phrase === 'string' ? phrase : (phrase[category()] ?? phrase.other);
    return template.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
      const value = values[name] ?? placeholder;
      return typeof value === 'number' ? this.number(value) : value;
    });
  }

  number(value: number, options: Intl.NumberFormatOptions = {}): string {
    const { locale } = this;
    const make = (): Intl.NumberFormat => new Intl.NumberFormat(locale, options);
    return cached(numberFormats, locale + JSON.stringify(options), make).format(value);
  }
}
