// Checks a JSON file of settings, and explains its faults in the words of whoever wrote it.
import * as v from 'valibot';

function explain(issue: v.BaseIssue<unknown>): string {
  const field = (v.getDotPath(issue) ?? 'the file').replace(/\.(\d+)/g, '[$1]');
  if (issue.expected === 'never') return `${field} is not a known field.`;
  if (issue.received === 'undefined') return `${field} is missing.`;
  return `${field}: ${issue.message}.`;
}

/** Gives the list in `{ version: 1, [name]: list }`. The list alone will do as well. */
export function parseFile<List>(
  json: unknown,
  name: string,
  list: v.GenericSchema<unknown, List>,
): List {
  const file = v.strictObject({
    $schema: v.optional(v.string()),
    version: v.optional(v.literal(1, 'This liveturn reads version 1 only')),
    [name]: list,
  });
  const result = v.safeParse(file, Array.isArray(json) ? { [name]: json } : json);
  if (!result.success) throw new Error(result.issues.slice(0, 10).map(explain).join('\n'));
  return result.output[name] as List;
}
