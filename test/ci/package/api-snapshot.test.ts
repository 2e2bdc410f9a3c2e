import { expect } from 'chai';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { describeExports } from '../../../scripts/lib/describe-exports.mjs';
import { temporaryFolder } from '../../support/loopback.js';

const typings = `
  interface HiddenBase { readonly id: string }
  interface HiddenTree { label: string; children: HiddenTree[] }
  interface HiddenBox<Value> { value: Value }
  interface HiddenPair { kept: Date; left: Date }
  type HiddenMode = 'on' | 'off';
  declare const hiddenList: readonly [{ name: 'first'; secret: bigint }];
  declare class HiddenParent { protected hook(): void; private inner; #private }
  export interface Shown extends HiddenBase { mode?: HiddenMode; tree: HiddenTree }
  export type Name = (typeof hiddenList)[number]['name'];
  export declare function open(box: HiddenBox<number>, pair: Pick<HiddenPair, 'kept'>): Shown;
  export declare class Child extends HiddenParent { get size(): 1 | 2; static make(): Child }
  export {};`;

const folded = typings
  .replace('extends HiddenBase {', '{ readonly id: string;')
  .replace(`'on' | 'off'`, `'off' | 'on'`)
  .replaceAll('Hidden', 'Other');
const changes = [
  ['readonly id', 'id'],
  ['label:', 'label?:'],
  [` | 'off'`, ''],
  ['value: Value', 'value: Value[]'],
  [`'first'`, `'second'`],
  ['kept: Date', 'kept: string'],
  ['hook()', 'hook(reason: string)'],
  ['static make', 'make'],
];

/** Describes all the modules in one run of the compiler, each with its number on its exports. */
function snapshotsOf(modules: string[]) {
  const folder = temporaryFolder();
  const entries = modules.map((text, index) => {
    const numbered = text.replace(/\b(Shown|Name|open|Child)\b/g, `$1_${index}_`);
    writeFileSync(path.join(folder, `${index}.d.ts`), numbered);
    return { specifier: 'kit', file: path.join(folder, `${index}.js`) };
  });
  const lines = describeExports(entries);
  return modules.map((_, index) =>
    lines
      .filter((line) => line.includes(`_${index}_`))
      .join('\n')
      .replaceAll(`_${index}_`, ''),
  );
}

describe('the snapshot of the public API', () => {
  const [snapshot, afterFolding, ...changed] = snapshotsOf([
    typings,
    folded,
    ...changes.map(([from, to]) => typings.replace(from, to)),
  ]);

  it('holds nothing that a user cannot reach', () => {
    expect(snapshot).to.include('label: string');
    expect(snapshot).not.to.match(/hidden|secret|left|inner|private/i);
  });

  it('stays as it is when a private type is renamed or folded into its user', () => {
    expect(afterFolding).to.equal(snapshot);
  });

  changes.forEach(([from, to], index) => {
    it(`changes when "${from}" becomes "${to}"`, () => {
      expect(changed[index]).not.to.equal(snapshot);
    });
  });
});
