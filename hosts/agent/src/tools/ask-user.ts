// `ask_user`: a question, as a form. The model lists plain fields and not a JSON Schema, which small
// models get wrong and which some providers refuse as a tool's input.
import * as v from 'valibot';
import { createId } from '#core';
import { clip, defineTool, textField, ToolDenied, type Tool } from './tool.js';

const field = v.pipe(
  v.object({
    name: v.pipe(textField('Its key in the result.'), v.nonEmpty()),
    label: v.optional(v.string()),
    type: v.optional(v.picklist(['text', 'number', 'boolean', 'date', 'choice', 'choices'])),
    options: v.optional(
      v.pipe(v.array(v.string()), v.maxLength(100), v.description('For choice and choices.')),
    ),
    optional: v.optional(v.boolean()),
  }),
  v.check(
    ({ type, options }) => !type?.startsWith('choice') || !!options?.length,
    'A choice needs "options".',
  ),
);
type Field = v.InferOutput<typeof field>;

const input = v.object({
  question: v.pipe(v.string(), v.nonEmpty()),
  fields: v.optional(
    v.pipe(
      v.array(field),
      v.maxLength(20),
      v.check(
        (fields) => new Set(fields.map(({ name }) => name)).size === fields.length,
        'Each field needs a name of its own.',
      ),
      v.description('Leave it out for one answer in free text.'),
    ),
  ),
});

function schemaOf({
  options,
  type = options?.length ? 'choice' : 'text',
  optional,
}: Field): object {
  const choice = { type: 'string', enum: [...new Set(options)] };
  return {
    text: { type: 'string' },
    number: { type: 'number' },
    boolean: { type: 'boolean' },
    date: { type: 'string', format: 'date' },
    choice,
    choices: { type: 'array', items: choice, minItems: optional ? 0 : 1 },
  }[type];
}

export function askUserTool(): Tool {
  return defineTool(input, {
    name: 'ask_user',
    beginsLater: true,
    description:
      'Asks the user a question and waits for the answer. Use it for what only they can know or decide.',
    async run({ question, fields: given }, { ask, callId }) {
      const fields: Field[] = given?.length ? given : [{ name: 'answer' }];
      const schema = {
        type: 'object',
        properties: Object.fromEntries(
          fields.map((each) => [
            each.name,
            { ...schemaOf(each), ...(each.label && { title: each.label }) },
          ]),
        ),
        required: fields.filter(({ optional }) => !optional).map(({ name }) => name),
      };
      const answer = await ask({ id: createId(), kind: 'form', callId, title: question, schema });
      if (!answer.approved) throw new ToolDenied(answer.reason);
      return clip(JSON.stringify(answer.output));
    },
  });
}
