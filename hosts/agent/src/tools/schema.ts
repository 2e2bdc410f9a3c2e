// Reads a Standard Schema in the two ways that a tool needs: as JSON Schema, and as a check.
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';

function jsonSchemaOf(schema: StandardSchemaV1): object | undefined {
  const standard = schema['~standard'];
  const { jsonSchema } = standard as Partial<StandardJSONSchemaV1.Props>;
  if (jsonSchema) return jsonSchema.input({ target: 'draft-2020-12' });
  // Valibot keeps its converter in another package. A check that JSON Schema cannot state still runs.
  if (standard.vendor !== 'valibot') return undefined;
  return toJsonSchema(schema as GenericSchema, { typeMode: 'input', errorMode: 'ignore' });
}

/** What the model is told about a tool's input. */
export function parametersOf(schema: StandardSchemaV1, toolName: string): object {
  const converted = jsonSchemaOf(schema);
  if (!converted) {
    throw new TypeError(`The schema of "${toolName}" gives no JSON Schema, so give "parameters".`);
  }
  const { $schema, ...parameters } = converted as Record<string, unknown>;
  return parameters;
}

const pathOf = ({ path = [] }: StandardSchemaV1.Issue): string =>
  Array.from(path, (step) => String(typeof step === 'object' ? step.key : step)).join('.');

/** A copy without the null fields whose paths are picked. */
function withoutNulls(value: unknown, picks: (path: string) => boolean, prefix = ''): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value))
    return value.map((item, index) => withoutNulls(item, picks, `${prefix}${index}.`));
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key, field]) => field !== null || !picks(prefix + key))
      .map(([key, field]) => [key, withoutNulls(field, picks, `${prefix}${key}.`)]),
  );
}

/**
 * Gives the checked input, as a promise only if the schema is asynchronous. Many models write null
 * for what they mean to leave out, so a null that the schema refuses counts as absent.
 */
export function parseInput(schema: StandardSchemaV1, input: unknown): unknown {
  function settle(result: StandardSchemaV1.Result<unknown>): unknown {
    if (!result.issues) return result.value;
    const issues = Array.from(result.issues);
    const refused = issues.map(pathOf);
    const isRefused = (path: string): boolean => refused.includes(path);
    // A union reports itself, and not the field inside it that was at fault.
    const isInside = (path: string): boolean =>
      refused.some((outer) => outer === '' || path.startsWith(`${outer}.`));
    for (const picks of [isRefused, isInside]) {
      const lighter = withoutNulls(input, picks);
      if (JSON.stringify(lighter) !== JSON.stringify(input)) return parseInput(schema, lighter);
    }
    throw new Error(`The input is wrong at "${refused[0] ?? ''}": ${issues[0]?.message}`);
  }
  const result = schema['~standard'].validate(input);
  return result instanceof Promise ? result.then(settle) : settle(result);
}
