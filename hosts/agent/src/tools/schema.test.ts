import { describe, it } from 'node:test';
import { type } from 'arktype';
import { expect } from 'chai';
import * as v from 'valibot';
import * as z from 'zod';
import * as mini from 'zod/mini';
import { refusal } from '../../../../test/support/until.js';
import { defineTool } from '../index.js';
import { callTool } from '../testing/chat.js';

const echo = (schema, more = {}) =>
  defineTool(schema, { name: 'echo', description: 'Echoes', run: (input) => input, ...more });

const schemas = {
  valibot: v.object({
    city: v.pipe(
      v.string(),
      v.transform((text) => text.trim()),
    ),
    owner: v.nullable(v.string()),
    days: v.optional(v.number()),
    stops: v.optional(
      v.array(v.object({ note: v.optional(v.string()), at: v.nullable(v.number()) })),
    ),
  }),
  zod: z.object({
    city: z.string().transform((text) => text.trim()),
    owner: z.string().nullable(),
    days: z.number().optional(),
    stops: z.array(z.object({ note: z.string().optional(), at: z.number().nullable() })).optional(),
  }),
  ArkType: type({
    city: 'string.trim',
    owner: 'string | null',
    'days?': 'number',
    'stops?': type({ 'note?': 'string', at: 'number | null' }).array(),
  }),
};

for (const [library, schema] of Object.entries(schemas)) {
  describe(`a tool defined with ${library}`, () => {
    const tool = echo(schema);

    it('describes its input as JSON Schema', () => {
      expect(tool.parameters).to.include({ type: 'object' }).and.not.have.property('$schema');
      expect(tool.parameters.required).to.have.members(['city', 'owner']);
      expect(tool.parameters.properties.city).to.include({ type: 'string' });
    });

    it('keeps the null of a nullable field, and takes any other null as absent', async () => {
      const input = { city: ' Oslo ', owner: null, days: null, stops: [{ note: null, at: null }] };
      expect(await callTool(tool, input)).to.deep.equal({
        city: 'Oslo',
        owner: null,
        stops: [{ at: null }],
      });
    });

    it('names the field that is wrong', async () => {
      const input = { city: 'Oslo', owner: null, stops: [{ at: 'noon' }] };
      expect((await refusal(callTool(tool, input))).message).to.include('wrong at "stops.0.at"');
    });
  });
}

describe('defineTool', () => {
  it('waits for an asynchronous check', async () => {
    const tool = echo(z.object({ id: z.string().refine(async (id) => id === 'a', 'No such id') }));
    expect(await callTool(tool, { id: 'a' })).to.deep.equal({ id: 'a' });
    expect((await refusal(callTool(tool, { id: 'b' }))).message).to.include('No such id');
  });

  it('asks for the parameters of a schema that cannot describe itself', () => {
    const schema = mini.object({ id: mini.string() });
    expect(() => echo(schema)).to.throw('give "parameters"');
    expect(echo(schema, { parameters: { type: 'object' } }).parameters).to.deep.equal({
      type: 'object',
    });
  });
});
