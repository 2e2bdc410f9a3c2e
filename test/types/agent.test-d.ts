import { type } from 'arktype';
import { expectTypeOf } from 'expect-type';
import type { Runner } from 'liveturn';
import { createAgent, defineTool, openaiModel } from 'liveturn/agent';
import * as v from 'valibot';
import { z } from 'zod';

// A tool's input has the type that its schema gives, in any Standard Schema library.
type Input = { city: string; days: number | null };
const about = { name: 'weather', description: 'The weather in a city' };
const tools = [
  defineTool(z.object({ city: z.string(), days: z.number().nullable() }), {
    ...about,
    run: (input) => expectTypeOf(input).toEqualTypeOf<Input>(),
  }),
  defineTool(v.object({ city: v.string(), days: v.nullable(v.number()) }), {
    ...about,
    run: (input) => expectTypeOf(input).toEqualTypeOf<Input>(),
  }),
  defineTool(type({ city: 'string', days: 'number | null' }), {
    ...about,
    run: (input) => expectTypeOf(input).toEqualTypeOf<Input>(),
  }),
  // It is the schema's output, so a default is never missing.
  defineTool(z.object({ days: z.number().default(1) }), {
    ...about,
    run: ({ days }, { signal }) => {
      expectTypeOf(days).toBeNumber();
      expectTypeOf(signal).toEqualTypeOf<AbortSignal>();
    },
  }),
];
// @ts-expect-error The schema has no such field.
defineTool(z.object({ city: z.string() }), { ...about, run: ({ town }) => town });
// @ts-expect-error JSON Schema checks nothing, and goes in a plain tool's `parameters`.
defineTool({ type: 'object' }, { ...about, run: () => 1 });

expectTypeOf(createAgent({ model: openaiModel({ model: 'MODEL' }), tools })).toExtend<Runner>();
// @ts-expect-error An agent needs a model.
createAgent({ tools });
