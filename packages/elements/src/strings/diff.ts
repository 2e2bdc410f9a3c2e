/** English text of `diff-panel`. */
export const diffStrings = {
  patchNumber: 'Patch #{number}',
};
