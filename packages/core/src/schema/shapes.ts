import * as v from 'valibot';
import { limits } from '../model/limits.js';

export const text = v.string();
export const maybeText = v.optional(text);
export const maybeNumber = v.optional(v.number());
export const maybeFlag = v.optional(v.boolean());
export const maybeAnything = v.optional(v.unknown());
export const maybeNative = v.optional(v.record(text, v.record(text, v.unknown())));

export const attachment = { url: text, mediaType: text, name: maybeText };

export const maybeDiffs = v.optional(
  v.array(
    v.union([
      v.object({ patch: text }),
      v.object({ path: text, before: v.nullable(text), after: v.nullable(text) }),
    ]),
  ),
);

export const toolDetails = {
  title: maybeText,
  kind: maybeText,
  providerExecuted: maybeFlag,
  raw: maybeText,
  diffs: maybeDiffs,
};

export const prompt = v.object({
  id: v.pipe(text, v.nonEmpty(), v.maxLength(200)),
  text,
  files: v.optional(v.array(v.object(attachment))),
  replaces: maybeText,
  steer: maybeFlag,
  held: maybeFlag,
  metadata: v.optional(v.record(text, v.unknown())),
});

export const answer = v.object({
  approved: maybeFlag,
  optionId: maybeText,
  reason: maybeText,
  output: maybeAnything,
  error: maybeText,
});

export const notPlainJson = `It must be plain JSON, at most ${limits.jsonDepth} levels deep.`;

/** Names the field at fault, such as `delta: Invalid type: Expected string but received null`. */
export function describeIssue([issue]: readonly [v.BaseIssue<unknown>, ...unknown[]]): string {
  const path = v.getDotPath(issue);
  return `${path ? `${path}: ` : ''}${issue.message.slice(0, 300)}`;
}
