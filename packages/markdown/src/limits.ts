/** Bounds that keep the cost of any text linear. What lies beyond one shows as plain text. */
export const limits = {
  /** Open containers. A level of a list takes two: the list and its item. */
  blockDepth: 40,
  /** Emphasis and brackets that are open at once. */
  inlineDepth: 24,
  /** Characters at the start of a line that decide which block it belongs to. */
  lineHead: 4096,
  /** Characters that are lexed together, and so the longest span, link or table cell. */
  run: 4000,
  tableColumns: 64,
  /** Blocks and table cells in one message. */
  blocks: 150_000,
  /** What a code block counts as, since it is an element with a toolbar of its own. */
  blocksPerCodeBlock: 50,
} as const;
