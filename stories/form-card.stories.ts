import type { Meta, StoryObj } from '@storybook/web-components-vite';
import { html } from 'lit';
import type { FormCard } from '#elements';
import '#elements/define/form-card';

type Args = Pick<FormCard, 'ask'>;
type Story = StoryObj<Args>;

export default {
  title: 'Elements/form-card',
  component: 'form-card',
  parameters: { controls: { include: ['ask'] } },
  render: ({ ask }) => html`<form-card .ask=${ask}></form-card>`,
} satisfies Meta<Args>;

const form = (title: string, schema: object): Story => ({
  args: { ask: { id: 'form', kind: 'form', title, schema } },
});

export const EveryField = form('Where shall I book?', {
  type: 'object',
  properties: {
    city: { type: 'string', description: 'Any city with a station.' },
    arrival: { type: 'string', format: 'date' },
    nights: { type: 'integer', minimum: 1, default: 2 },
    room: { enum: ['Single', 'Double', 'Suite'] },
    view: { enum: ['Sea', 'Garden'] },
    meals: { type: 'array', items: { enum: ['Breakfast', 'Lunch', 'Dinner'] }, maxItems: 2 },
    refundable: { type: 'boolean', default: true },
    billing: { type: 'object', default: { company: 'Tally' } },
  },
  required: ['city', 'room'],
});

export const OneQuestion = form('What should the branch be called?', { type: 'string' });

export const NoFields = form('Open the report?', { type: 'object', properties: {} });
