/** English text of `stream-message` and `code-block`. */
export const markdownStrings = {
  copyCode: 'Copy code',
  codeCopied: 'Copied',
  codeCopyFailed: 'Could not copy',
  moreLines: { one: '… +{count} line', other: '… +{count} lines' },
  fewerLines: 'Show less',
  loadImage: 'Load image from {host}',
  noteAlert: 'Note',
  tipAlert: 'Tip',
  importantAlert: 'Important',
  warningAlert: 'Warning',
  cautionAlert: 'Caution',
  taskDone: 'Done',
  taskNotDone: 'Not done',
  footnote: 'Footnote {label}',
  footnoteBack: 'Back to mark {label}',
};
