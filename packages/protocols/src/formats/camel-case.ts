// Some frameworks write the same field as `tool_calls` or `toolCalls`, by the language of the relay.
import { isObject, object, type Fields } from '../json.js';

function convert(value: unknown, opaque: RegExp): unknown {
  if (Array.isArray(value)) return value.map((item) => convert(item, opaque));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, field]) => {
    const name = key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    return field === null ? [] : [[name, opaque.test(name) ? field : convert(field, opaque)]];
  });
  return Object.fromEntries(entries);
}

/** An event in camel case and without nulls. `opaque` names the fields that hold an application's values. */
export const camelCased = (data: Fields, opaque: RegExp): Fields => object(convert(data, opaque));
