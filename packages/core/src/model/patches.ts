import * as v from 'valibot';

// Stated as schemas, which both check what arrives and give the types.

const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** By position in the patch, from 0: a whole file, or one hunk of it. */
const part = v.object({ file: index, hunk: v.optional(index) });
const parts = v.array(part);

/** A comment on a line, which counts from 0 within its hunk. */
const comment = { file: index, hunk: index, line: index, text: v.string() };

/** What the user marks while reviewing. */
export const marksSchema = v.object({
  /** What has been unticked. No apply writes it. */
  leftOut: v.optional(parts),
  /** At most one to a line. They go to the agent with the next decision, and are then `sent`. */
  comments: v.optional(v.array(v.object({ ...comment, sent: v.optional(v.boolean()) }))),
});

/** What it takes to recognise one written file, and to put it back. */
const fileReceipt = v.object({
  path: v.string(),
  /** Fingerprints of the text before and after. Null means no such file. */
  before: v.nullable(v.string()),
  after: v.nullable(v.string()),
  /** The way back, as a diff or as the whole earlier text. */
  reverse: v.optional(v.string()),
  text: v.optional(v.string()),
  mode: v.optional(v.number()),
  missingFolders: v.optional(v.number()),
});

export const patchSchema = v.object({
  id: v.string(),
  /** Counts from 1 within the session. */
  number: v.number(),
  /** The unified diff. */
  text: v.string(),
  status: v.picklist(['pending', 'applied', 'partly-applied', 'rejected', 'failed', 'undone']),
  /** Why it failed, could not be undone, or was rejected without the user. */
  reason: v.optional(v.string()),
  messageId: v.optional(v.string()),
  /** The tool call that proposed it. While it waits, an ask with the patch's id is open too. */
  callId: v.optional(v.string()),
  /** The name of the agent that proposed it. */
  agent: v.optional(v.string()),
  ...marksSchema.entries,
  /** What was left out when it was applied. */
  excluded: v.optional(parts),
  /** The hunks that landed away from their headers. Hunks and lines count from 1. */
  moved: v.optional(
    v.array(
      v.object({ path: v.string(), hunk: v.number(), statedLine: v.number(), line: v.number() }),
    ),
  ),
  /** Files are being written. It is recorded first, so that a restart can find out how that ended. */
  writing: v.optional(v.picklist(['apply', 'undo'])),
  /** The host's own record for undo. Views have no use for it. */
  receipt: v.optional(v.object({ version: v.number(), files: v.array(fileReceipt) })),
});

/** A proposed change to files, and what became of it. */
export type Patch = Readonly<v.InferOutput<typeof patchSchema>>;

/** `seen` is the status that the user decided on. If another decision has come first, this one is refused. */
const decision = { patchId: v.string(), seen: v.optional(v.string()) };

export const patchCommandSchemas = [
  v.object({ type: v.literal('patch.apply'), ...decision, exclude: v.optional(parts) }),
  v.object({ type: v.literal('patch.reject'), ...decision }),
  v.object({ type: v.literal('patch.undo'), ...decision }),
  v.object({ type: v.literal('patch.choose'), patchId: v.string(), part, included: v.boolean() }),
  /** An empty text removes the line's comment. */
  v.object({ type: v.literal('patch.comment'), patchId: v.string(), ...comment }),
  v.object({ type: v.literal('patch.allow-all'), allowed: v.boolean() }),
] as const;

export type PatchCommand = v.InferOutput<(typeof patchCommandSchemas)[number]>;
