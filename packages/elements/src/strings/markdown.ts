/** English text of `stream-message` and `code-block`. */
export const markdownStrings = {
  copyCode: 'Copy code',
  moreLines: { one: '… +{count} line', other: '… +{count} lines' },
};
