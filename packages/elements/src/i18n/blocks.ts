/** English text of the controls of code, tables and diagrams, which loads with them. */
export const blockStrings = {
  copyCode: 'Copy code',
  saveCode: 'Save as a file',
  codeCopied: 'Copied',
  codeCopyFailed: 'Could not copy',
  saveFailed: 'Could not save',
  moreLines: { one: '… +{count} line', other: '… +{count} lines' },
  fewerLines: 'Show less',
  copyTable: 'Copy table',
  saveTable: 'Save as CSV',
  diagram: 'Diagram',
  diagramSource: 'Show source',
  diagramFailed: 'The diagram could not be drawn. {reason}',
  zoomIn: 'Zoom in',
  zoomOut: 'Zoom out',
  zoomReset: 'Reset zoom from {zoom}',
};
