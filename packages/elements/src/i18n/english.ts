import { appStrings } from './apps.js';
import { blockStrings } from './blocks.js';
import { chatStrings } from './chat.js';
import { diffStrings } from './diff.js';
import { formStrings } from './form.js';
import { historyStrings } from './history.js';
import { markdownStrings } from './markdown.js';
import { productStrings } from './product.js';
import type { RequiredKey } from './required-keys.js';
import { stepStrings } from './steps.js';
import { decisionStrings, reviewStrings } from './review.js';

export const english = {
  ...chatStrings,
  ...appStrings,
  ...productStrings,
  ...markdownStrings,
  ...blockStrings,
  ...diffStrings,
  ...reviewStrings,
  ...decisionStrings,
  ...historyStrings,
  ...formStrings,
  ...stepStrings,
};

export type StringKey = keyof typeof english;

/** A text with `{name}` placeholders, or one such text per plural category of `count`. */
export type Phrase = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });

/** All the text of the elements, in one language. */
export type Strings = Readonly<Record<RequiredKey, Phrase> & Partial<Record<StringKey, Phrase>>>;
