import type { ApprovalAsk, PlanPart, SessionInfo } from '#core';

export const info: SessionInfo = {
  model: 'scripted-model',
  suggestions: ['Fix the failing test', 'Explain this project', 'Review my last commit'],
  commands: [
    { name: 'compact', description: 'Summarise the conversation so far' },
    { name: 'model', description: 'Choose another model' },
  ],
};

export const reasoning =
  'The failure is in `total()`, and only with a discount. That smells of **rounding**: each line is ' +
  'rounded before the sum, so the errors add up. I should read the code and find its callers ' +
  'before I change anything.';

export const source = `export function total(lines, rate) {
  let sum = 0;
  for (const { cents } of lines) {
    sum += round(cents * rate);
  }
  return sum;
}`;

export const patch = `--- a/src/cart.ts
+++ b/src/cart.ts
@@ -3,5 +3,5 @@
   for (const { cents } of lines) {
-    sum += round(cents * rate);
+    sum += cents;
   }
-  return sum;
+  return round(sum * rate);
 }
`;

export const testOutput = [
  '\x1b[2m> shop@1.4.0 test\x1b[0m',
  '\x1b[32m✓\x1b[0m adds up an empty cart',
  '\x1b[32m✓\x1b[0m multiplies by the count',
  '\x1b[32m✓\x1b[0m rounds a discount once',
  '\x1b[1;32m3 passed\x1b[0m, \x1b[33m0 skipped\x1b[0m \x1b[36m(412 ms)\x1b[0m\n',
].join('\n');

export const answer = `The total was **a cent too high**, because each line was rounded before the sum. It now rounds once, at the end.

| Cart | Before | After |
| --- | ---: | ---: |
| 3 lines of 3.35, 10% off | 9.06 | 9.05 |
| 1 line of 20.00, 10% off | 18.00 | 18.00 |

All three tests pass. \`checkout.ts\` is the only caller, and needs no change.`;

export const approval: ApprovalAsk = {
  id: 'ask-test',
  kind: 'approval',
  callId: 'test',
  name: 'exec',
  title: 'Run this command?',
  input: { command: 'npm test -- cart', cwd: '~/shop' },
  options: [
    { id: 'once', kind: 'allow-once' },
    { id: 'always', kind: 'allow-always', label: 'Always allow npm test' },
    { id: 'no', kind: 'reject-once' },
  ],
};

export function planAt(current: number): PlanPart['entries'] {
  return ['Find where the total is computed', 'Round once, at the end', 'Run the tests'].map(
    (text, index) => ({
      text,
      status: index < current ? 'done' : index === current ? 'in-progress' : 'pending',
    }),
  );
}

const bars = [38, 62, 50, 84, 70, 100].map(
  (height, index) =>
    `<rect x="${24 + index * 40}" y="${124 - height}" width="28" height="${height}" rx="3" fill="#6d87ea"/>`,
);
const chart = `<svg xmlns="http://www.w3.org/2000/svg" width="276" height="140">${bars.join('')}</svg>`;

export const image = {
  url: `data:image/svg+xml,${encodeURIComponent(chart)}`,
  mediaType: 'image/svg+xml',
  name: 'Orders by month',
};

export const table = {
  url: 'data:text/csv,month,orders%0AMay,84',
  mediaType: 'text/csv',
  name: 'orders.csv',
};
