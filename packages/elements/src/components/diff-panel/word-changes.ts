/** The characters from `start` up to `end`. */
export type Range = [start: number, end: number];

/** The comparison is quadratic, and marks in a longer line would not be read anyway. */
const maxWords = 160;
/** Below this share of common text, two lines are different lines, and marks are only noise. */
const minSimilarity = 0.45;

const wordsOf = (line: string): string[] =>
  line.length > maxWords * 10
    ? [line]
    : (line.match(/[\p{sc=Han}]|[\p{L}\p{M}\p{N}_]+|\s+|./gsu) ?? []);

/** What changed in each of two lines, or nothing if they are not versions of one line. */
export function wordChanges(oldLine: string, newLine: string): [Range[], Range[]] | undefined {
  const oldWords = wordsOf(oldLine);
  const newWords = wordsOf(newLine);
  if (Math.max(oldWords.length, newWords.length) > maxWords) return undefined;

  const common = commonWords(oldWords, newWords);
  const changes: [Range[], Range[]] = [[], []];
  let [o, n, oldAt, newAt, shared] = [0, 0, 0, 0, 0];
  while (o < oldWords.length || n < newWords.length) {
    const oldWord = oldWords[o] ?? '';
    const newWord = newWords[n] ?? '';
    if (oldWord === newWord) {
      shared += oldWord.trim().length;
      oldAt += oldWord.length;
      newAt += newWord.length;
      o++;
      n++;
    } else if (oldWord && (!newWord || common(o + 1, n) >= common(o, n + 1))) {
      extend(changes[0], oldLine, [oldAt, (oldAt += oldWord.length)]);
      o++;
    } else {
      extend(changes[1], newLine, [newAt, (newAt += newWord.length)]);
      n++;
    }
  }
  const total = (oldLine + newLine).replace(/\s/g, '').length;
  return 2 * shared >= minSimilarity * total ? changes : undefined;
}

/** Gives the length of the longest common subsequence of the words from two positions on. */
function commonWords(oldWords: string[], newWords: string[]): (o: number, n: number) => number {
  const width = newWords.length + 1;
  const table = new Uint8Array((oldWords.length + 1) * width);
  const common = (o: number, n: number): number => table[o * width + n] ?? 0;
  for (let o = oldWords.length - 1; o >= 0; o--) {
    for (let n = newWords.length - 1; n >= 0; n--) {
      table[o * width + n] =
        oldWords[o] === newWords[n]
          ? common(o + 1, n + 1) + 1
          : Math.max(common(o + 1, n), common(o, n + 1));
    }
  }
  return common;
}

/** Changed words with only a space between them read better as one mark. */
function extend(ranges: Range[], line: string, range: Range): void {
  const last = ranges.at(-1);
  if (last && /^ ?$/.test(line.slice(last[1], range[0]))) last[1] = range[1];
  else ranges.push(range);
}
