/** English text of `stream-message` and of loading late. Every element has it. */
export const markdownStrings = {
  retry: 'Retry',
  notLoaded: 'This could not be loaded.',
  citation: 'Source {index}: {title}',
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
