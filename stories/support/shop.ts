// A shop's assistant, for the stories of what an application adds to a chat.
import type { AgentEvent } from '#core';
import type { Participants } from '#elements';
import { image } from './samples.js';
import { beginCall, call, emit, prompt, say, type Step } from './script.js';

export const participants: Participants = { assistant: { name: 'Trail Shop' } };
export const greeting = 'Ask about orders, sizes and returns.';
export const suggestions = ['Where is my order?', 'Start a return', 'Which boots suit wide feet?'];

const end = (details: object = {}): Step[] =>
  emit({ type: 'run.ended', outcome: 'done', ...details } as AgentEvent);
const lookUp = { callId: 'find', name: 'findOrder', input: { email: 'buyer@example.com' } };
const giveBack = {
  callId: 'return',
  name: 'startReturn',
  input: {
    order: 'A-1042',
    items: ['Ridge boots, size 9'],
    refundTo: 'Visa ending 4242',
    collect: true,
  },
};

export const asked = prompt('where', 'Where is my order?');
export const looking = [...asked, ...beginCall(lookUp)];
export const answering = [
  ...asked,
  ...call(lookUp, { id: 'A-1042' }),
  ...say(
    'Your **Ridge boots** left our warehouse today, and should arrive on **Thursday**.\n\nYou can [follow the parcel](/orders/A-1042) at any time.',
  ),
];
export const answered = [
  ...answering,
  ...emit({ type: 'custom', name: 'suggestions', data: ['Change the address', 'Start a return'] }),
  ...end(),
];
export const approving = [
  ...answered,
  ...prompt('return', 'Start a return'),
  ...beginCall(giveBack),
  ...emit({ type: 'ask.opened', ask: { id: 'ask', kind: 'approval', callId: 'return' } }),
];
export const failed = [
  ...answered,
  ...prompt('address', 'Can you send it to my office instead?'),
  ...end({ outcome: 'failed', error: { message: 'HTTP 502: upstream connect error' } }),
];
export const withFiles = [
  ...emit({
    type: 'message.added',
    message: {
      id: 'files',
      role: 'user',
      parts: [
        { type: 'file', id: '0', ...image },
        {
          type: 'file',
          id: '1',
          url: '/receipt.pdf',
          mediaType: 'application/pdf',
          name: 'receipt.pdf',
        },
        { type: 'text', id: '2', text: 'Which size is mine?' },
      ],
    },
  }),
  ...say(
    'Size 9:\n\n| UK | EU | Length |\n| - | - | - |\n| 9 | 43 | 27 cm |\n\nUse the code `FIT10`:\n\n```\nFIT10\n```',
  ),
  ...end(),
];
