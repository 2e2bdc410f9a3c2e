import { english, type Strings } from './english.js';
import { addTable } from './languages.js';

/**
 * Adds a language, or replaces some of the text of one. Elements use the language of the nearest
 * `lang` attribute, and English for whatever its table lacks.
 */
export function registerStrings(language: string, strings: Partial<Strings>): void {
  for (const [key, phrase] of Object.entries(strings)) {
    if (!Object.hasOwn(english, key)) throw new TypeError(`There is no string named "${key}".`);
    if (typeof phrase !== 'string' && typeof phrase?.other !== 'string') {
      throw new TypeError(
        `The string "${key}" must be text, or plural forms that include "other".`,
      );
    }
  }
  addTable(language.toLowerCase().replaceAll('_', '-'), strings);
}
