/** English text of the line that a long reply's earlier steps fold into, which loads with it. */
export const stepStrings = {
  earlierSteps: { one: '{count} earlier step', other: '{count} earlier steps' },
  stepsNotLoaded: 'The earlier steps did not load.',
};
