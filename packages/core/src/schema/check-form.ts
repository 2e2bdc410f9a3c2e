// Checks the answer to a form against its JSON Schema. The engine loads it at the first such answer.
import { Validator, type OutputUnit } from '@cfworker/json-schema';
import { describeError } from '../errors.js';
import { CommandError } from '../model/commands.js';

/** A pattern in another language's dialect would make its form impossible to answer. */
function skipForeignPattern(key: string, value: unknown): unknown {
  try {
    if (key === 'pattern' && typeof value === 'string') new RegExp(value, 'u');
    return value;
  } catch {
    return undefined;
  }
}

function faultsOf(schema: object, output: unknown): OutputUnit[] {
  try {
    // Both are copied: the validator writes into a schema, and refuses `undefined` in a value.
    const validator = new Validator(
      JSON.parse(JSON.stringify(schema), skipForeignPattern),
      '2020-12',
    );
    return validator.validate(JSON.parse(JSON.stringify(output))).errors;
  } catch (error) {
    const [cause] = describeError(error).message.split('\n');
    throw new CommandError('invalid', `The form's schema cannot be used. ${cause}`);
  }
}

/** Throws a `CommandError` that names the field at fault, unless `output` fits the schema. */
export function checkForm(schema: object, output: unknown): void {
  // The faults before the innermost one only say that something inside them is wrong.
  const faults = faultsOf(schema, output);
  const fault =
    faults.find(({ keyword }) => !/^(properties|items|allOf|\$ref)$/.test(keyword)) ?? faults[0];
  if (!fault) return;
  const field = decodeURI(fault.instanceLocation.slice(2));
  const cause = `${field && `${field}: `}${fault.error}`.slice(0, 500);
  throw new CommandError('invalid', `The answer does not fit the form. ${cause}`);
}
