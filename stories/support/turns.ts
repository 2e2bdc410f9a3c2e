import type { Outcome } from '#core';
import {
  answer,
  approval,
  image,
  patch,
  planAt,
  reasoning,
  source,
  table,
  testOutput,
} from './samples.js';
import {
  asSubAgent,
  beginCall,
  call,
  emit,
  print,
  prompt,
  say,
  think,
  type Step,
} from './script.js';

const end = (outcome: Outcome, message?: string): Step[] =>
  emit({ type: 'run.ended', outcome, ...(message && { error: { message } }) });

const read = (path: string, output = source): Step[] =>
  call({ callId: path, name: 'read', input: { path } }, output, 40);

const search = (pattern: string): Step[] =>
  call({ callId: pattern, name: 'search', input: { pattern } }, 'src/checkout.ts:18');

export const opening = prompt(
  'fix',
  'The cart test fails when there is a discount. Can you fix it?',
);

export const untilApproval: Step[] = [
  ...think(reasoning),
  ...say('I will start with the code that adds up the cart.'),
  ...read('src/cart.ts'),
  ...read('src/cart.test.ts'),
  ...search('total('),
  ...call(
    { callId: 'edit', name: 'edit', input: { path: 'src/cart.ts' }, diffs: [{ patch }] },
    'Applied.',
  ),
  ...beginCall({
    callId: 'test',
    name: 'exec',
    input: approval.input,
    raw: '/exec npm test -- cart',
  }),
  ...emit({ type: 'ask.opened', ask: approval }),
];

export const approving = emit(
  { type: 'ask.answered', askId: approval.id, answer: { approved: true, optionId: 'once' } },
  1500,
);

export const testing = print('test', testOutput);

export const closing: Step[] = [
  ...emit({ type: 'tool.end', callId: 'test' }),
  ...say(answer),
  ...emit({
    type: 'usage',
    inputTokens: 4210,
    outputTokens: 386,
    cost: { amount: 0.018, currency: 'USD' },
  }),
  ...end('done'),
];

export const codingTurn = [...opening, ...untilApproval, ...approving, ...testing, ...closing];

export const subAgentTurn: Step[] = [
  ...prompt('audit', 'Check the rest of the shop for rounding faults.'),
  ...emit({ type: 'plan', entries: planAt(0) }),
  ...beginCall({
    callId: 'scout',
    name: 'agent',
    kind: 'agent',
    input: { task: 'List each place that rounds money' },
  }),
  ...asSubAgent('scout', [
    ...think('A search for the rounding functions is the quickest way in.'),
    ...search('Math.round'),
    ...read('src/tax.ts'),
    ...say(
      'Two places round money:\n\n- `cart.ts`, once for each line\n- `tax.ts`, once for each rate',
    ),
  ]),
  ...emit({ type: 'tool.end', callId: 'scout', output: 'cart.ts and tax.ts' }),
  ...emit({ type: 'plan', entries: planAt(1) }),
  ...say('`tax.ts` rounds once for each rate, as invoices require. Only the cart needs a change.'),
  ...end('done'),
];

export const researchTurn: Step[] = [
  ...prompt('research', 'How did orders do this half year?'),
  ...emit({
    type: 'notice',
    topic: 'compaction',
    text: 'Earlier messages were summarised to make room.',
  }),
  ...say('Orders rose in three of the last five months, and June was the best so far.'),
  ...emit({ type: 'source', url: 'http://127.0.0.1/reports/june', title: 'June report' }),
  ...emit({ type: 'source', url: 'http://127.0.0.1/orders', title: 'Order dashboard' }),
  ...emit({ type: 'file', ...image }),
  ...emit({ type: 'file', ...table }),
  ...emit({
    type: 'custom',
    name: 'suggestions',
    data: ['Compare with last year', 'Split by country'],
  }),
  ...end('done'),
];

const halfAnswer = [
  ...opening,
  ...think(reasoning),
  ...say('The total is rounded too early, so I will'),
];

export const interruptedTurn = [
  ...halfAnswer,
  ...beginCall({ callId: 'test', name: 'exec', input: approval.input }),
  ...end('interrupted'),
];

export const failedTurn = [
  ...halfAnswer,
  ...emit({ type: 'notice', topic: 'retry', text: 'The provider is busy. Trying again in 2 s.' }),
  ...end('failed', 'The provider is overloaded (529).'),
];

export const arabicTurn: Step[] = [
  ...prompt('arabic', 'لماذا يفشل اختبار السلة؟'),
  ...think('يبدو أن السبب هو التقريب. سأقرأ الملف أولًا.'),
  ...read('src/cart.ts'),
  ...say(
    '`total()` تقرّب كل سطر قبل الجمع، فتتراكم الفروق.\n\n```ts\nreturn Math.round(cents * (1 - discount));\n```\n\nThe same fault was in the English invoice.',
  ),
  ...emit({ type: 'usage', inputTokens: 1200, outputTokens: 86 }),
  ...end('done'),
];

export const japaneseTurn: Step[] = [
  ...prompt('japanese', 'カートのテストが失敗するのはなぜですか？'),
  ...think('丸め処理が原因のようです。まずファイルを読みます。'),
  ...read('src/cart.ts'),
  ...search('total('),
  ...say('`total()` が合計の前に**各行を丸めている**ため、誤差が積み重なります。'),
  ...end('done'),
];
