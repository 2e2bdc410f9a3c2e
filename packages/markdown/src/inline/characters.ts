/** The inside of a character class: Chinese, Japanese and Korean letters and punctuation. */
export const CJK =
  '\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{scx=Hang}\\u3000-\\u303f\\uff00-\\uffef';

export const cjk = new RegExp(`[${CJK}]`, 'u');
export const punctuation = /[\p{P}\p{S}]/u;

/** Marks where the live text ends. What follows it was added to close open spans, and never shows. */
export const END = '\ufdd1';
