import * as v from 'valibot';

// Stated as schemas, which both check what arrives and give the types.

export const patchSchema = v.object({
  id: v.string(),
  /** Counts from 1 within the session. */
  number: v.number(),
  /** The unified diff. */
  text: v.string(),
  status: v.picklist(['pending', 'applied', 'partly-applied', 'rejected', 'failed', 'undone']),
  /** Why it failed, or why it could not be undone. */
  reason: v.optional(v.string()),
  messageId: v.optional(v.string()),
  callId: v.optional(v.string()),
});

/** A proposed change to files, and what became of it. */
export type Patch = Readonly<v.InferOutput<typeof patchSchema>>;

export const patchCommandSchemas = [
  v.object({
    type: v.literal('patch.apply'),
    patchId: v.string(),
    /** What to leave out, by position in the patch: a whole file, or one of its hunks. */
    exclude: v.optional(v.array(v.object({ file: v.number(), hunk: v.optional(v.number()) }))),
  }),
  v.object({ type: v.literal('patch.reject'), patchId: v.string() }),
  v.object({ type: v.literal('patch.undo'), patchId: v.string() }),
  v.object({ type: v.literal('patch.allow-all'), allowed: v.boolean() }),
] as const;

export type PatchCommand = v.InferOutput<(typeof patchCommandSchemas)[number]>;
