import { expect } from 'chai';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { filesUnder } from '../../../scripts/lib/project.mjs';
import { typeErrors } from '../../support/type-errors.js';

describe("the built package's types", () => {
  it('accept and refuse what test/types/*.test-d.ts say', () => {
    const files = filesUnder('test/types').filter((file) => file.endsWith('.test-d.ts'));
    expect(files).not.to.be.empty;
    const errors = typeErrors(new Map(files.map((file) => [file, readFileSync(file, 'utf8')])));
    expect(errors.length, `\n${errors}`).to.equal(0);
  });
});
