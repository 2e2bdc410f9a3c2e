// Reads a JSON Schema as a flat list of fields. What no plain control can hold becomes a JSON field.

/** The keywords that a form reads. A schema comes from outside, so any of them may be malformed. */
export interface Schema {
  readonly type?: string | readonly string[];
  readonly title?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly format?: string;
  readonly pattern?: string;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly enumNames?: readonly string[];
  readonly oneOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly allOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly $ref?: string;
}

export interface Option {
  readonly value: unknown;
  readonly label: string;
}

export interface Field {
  /** Its property in the output. Without one, its value is the whole output. */
  readonly name: string | undefined;
  readonly kind: 'text' | 'number' | 'boolean' | 'one' | 'many' | 'json';
  readonly schema: Schema;
  readonly options: readonly Option[];
  /** The user must give a value. */
  readonly isRequired: boolean;
  /** The output must have it, but null will do when the user gives nothing. */
  readonly isNullWhenEmpty: boolean;
}

/** A schema with more properties than this is drawn as one JSON field. */
const mostFields = 200;
/** References may form a cycle. */
const deepestReference = 16;

const asSchema = (value: unknown): Schema => (typeof value === 'object' && value) || {};
const listOf = <Item>(value: readonly Item[] | undefined): readonly Item[] =>
  Array.isArray(value) ? value : [];

/** Follows references, and takes "X or null", which is how generators write an optional field, for X. */
function simplify(given: unknown, root: Schema): { schema: Schema; isNullable: boolean } {
  let schema = asSchema(given);
  let isNullable = false;
  for (let depth = 0; depth < deepestReference; depth++) {
    const { $ref, anyOf, oneOf, allOf, ...own } = schema;
    const members = listOf(anyOf ?? oneOf ?? allOf);
    const others = members.filter((member) => member?.type !== 'null');
    isNullable ||= others.length < members.length;
    if (typeof $ref === 'string') {
      const steps = $ref.split('/').slice(1);
      const target = steps.reduce<unknown>((at, key) => Reflect.get(asSchema(at), key), root);
      schema = { ...asSchema(target), title: undefined, ...own };
    } else if (others.length === 1 && !('const' in asSchema(others[0]))) {
      schema = { ...others[0], ...own };
    } else {
      break;
    }
  }
  const types = [schema.type ?? []].flat();
  const [type, ...more] = types.filter((name) => name !== 'null');
  isNullable ||= types.includes('null');
  return { schema: { ...schema, type: more.length > 0 ? undefined : type }, isNullable };
}

function optionsOf(schema: Schema): Option[] {
  const option = (value: unknown, label: unknown): Option => ({
    value,
    label: String(label ?? (typeof value === 'string' ? value : JSON.stringify(value))),
  });
  if ('const' in schema && schema.type !== 'boolean') return [option(schema.const, undefined)];
  const listed = listOf(schema.enum).map((value, at) => option(value, schema.enumNames?.[at]));
  const members = listOf(schema.oneOf ?? schema.anyOf)
    .map(asSchema)
    .filter(({ type }) => type !== 'null');
  const titled = members.every((member) => 'const' in member) ? members : [];
  return [...listed, ...titled.map((member) => option(member.const, member.title))].filter(
    ({ value }) => value !== null,
  );
}

function kindOf({ type }: Schema, options: readonly Option[]): Field['kind'] {
  if (options.length > 0) return type === 'array' ? 'many' : 'one';
  if (type === 'number' || type === 'integer') return 'number';
  return type === 'string' ? 'text' : type === 'boolean' ? 'boolean' : 'json';
}

function fieldOf(name: string | undefined, given: unknown, isListed: boolean, root: Schema): Field {
  const { schema, isNullable } = simplify(given, root);
  const options = optionsOf(schema.type === 'array' ? simplify(schema.items, root).schema : schema);
  const kind = kindOf(schema, options);
  // No is an answer to a checkbox, and so is an empty list to a group of them.
  const hasEmptyAnswer =
    (kind === 'boolean' && schema.const !== true) || (kind === 'many' && !schema.minItems);
  return {
    name,
    kind,
    schema,
    options,
    isRequired: isListed && !isNullable && !hasEmptyAnswer,
    isNullWhenEmpty: isListed && isNullable,
  };
}

/** A field for each property of an object, and one for any other schema. */
export function fieldsOf(root: Schema): Field[] {
  const { properties, required } = simplify(root, root).schema;
  const entries = Object.entries(asSchema(properties));
  const names = listOf(required);
  const isFlat =
    properties &&
    entries.length <= mostFields &&
    names.every((name) => name in asSchema(properties));
  if (!isFlat) return [fieldOf(undefined, root, true, root)];
  return entries.map(([name, schema]) => fieldOf(name, schema, names.includes(name), root));
}
