// One run in which a model says a line and reads ten files, step after step, and then answers.

export const callsPerStep = 10;
export const lastWords = 'All of the files have been read.';

export interface Workload {
  readonly calls: number;
  /** The size of each file that is read. */
  readonly bytes: number;
  /** The model's window. Each request holds all since the last summary, so this bounds its size. */
  readonly contextTokens: number;
}

export const fileName = (call: number): string => `file-${call % callsPerStep}.txt`;

export const fileText = (bytes: number): string =>
  'const answer = compute(question); // and so on\n'.repeat(bytes / 40).slice(0, bytes);

export const remark = (step: number): string => `Reading batch ${step + 1} of the files.`;

export const sse = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;

/** The calls of one step, by their numbers in the run. */
export const callsOf = (step: number): number[] =>
  Array.from({ length: callsPerStep }, (_, index) => step * callsPerStep + index);
