/** The files that the demo works on. `split` really does lose cents, and one test really fails. */
export const sampleProject: Readonly<Record<string, string>> = {
  'README.md': `# tally

Splits a restaurant bill between friends. All amounts are whole cents.

Shares are rounded down.

Run the tests with \`node --test\`.
`,
  'package.json': `{
  "name": "tally",
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  'src/bill.js': `/** The bill with a tip added. */
export function withTip(cents, percent) {
  return cents + (cents * percent) / 100;
}

/** What a list of items comes to. */
export function total(items) {
  let cents = 0;
  for (const item of items) {
    cents += item.price * item.quantity;
  }
  return cents;
}

/** Each person's share of the bill. */
export function split(cents, people) {
  const share = Math.floor(cents / people);
  return Array(people).fill(share);
}
`,
  'src/format.js': `/** Cents as text, such as "$12.50". */
export function format(cents, currency = 'USD') {
  return (cents / 100).toLocaleString('en-US', { style: 'currency', currency });
}
`,
  'test/bill.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split, total } from '../src/bill.js';

test('adds up the items', () => {
  assert.equal(total([{ price: 450, quantity: 2 }]), 900);
});

test('shares add up to the bill', () => {
  assert.deepEqual(split(1000, 3), [334, 333, 333]);
});
`,
};
