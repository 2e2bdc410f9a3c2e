/** Beyond these, a host refuses at once and names the limit. Sizes count UTF-16 code units. */
export const limits = {
  promptLength: 1_000_000,
  filesPerPrompt: 10,
  /** All of a prompt's files together, as URLs: a little over 20 MiB of base64 content. */
  filesLength: 28_500_000,
  queueLength: 100,
  /** All queued prompts together, with their files. Two of the largest fit. */
  queueSize: 64_000_000,
  /** A prompt's metadata, the state that a page sets, and all that it provides and offers, each as JSON. */
  extrasLength: 1_000_000,
  /** Of a title that a person types. A host takes up to 500 from a program. */
  titleLength: 200,
  commentLength: 10_000,
  /** How much of a tool's live output is kept, at the least. */
  liveOutputLength: 200_000,
  /** Of a tool's input or output, or of any other value in an event or a command. */
  jsonDepth: 256,
  /** Sub-agents nested deeper than this are not shown. */
  agentDepth: 16,
} as const;
