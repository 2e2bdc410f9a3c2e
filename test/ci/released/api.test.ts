import { expect } from 'chai';
import { describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';
import { root } from '../../../scripts/lib/project.mjs';
import { runCli } from '../../support/built-cli.js';
import { typeErrorsIn } from './compile.js';
import { binOf, elementsIn, expectIncludes, fixture, flagsIn, readJson } from './support.js';

const released = fixture('api.json');

describe('a program written against the release', () => {
  it('compiles', () => {
    const errors = typeErrorsIn(root);
    expect(errors, `\n${errors}`).to.have.length(0);
  });

  it('finds every value that it imports', async () => {
    const found = {};
    for (const specifier of Object.keys(released.values)) {
      const entries = Object.entries(await import(specifier));
      found[specifier] = Object.fromEntries(entries.map(([name, value]) => [name, typeof value]));
    }
    expectIncludes(found, released.values);
  });

  it('finds its members, events, slots and parts in the manifest', () => {
    const manifest = readJson(fileURLToPath(import.meta.resolve('liveturn/custom-elements.json')));
    const elements = elementsIn(manifest);
    for (const [tag, groups] of Object.entries(released.elements)) {
      for (const [group, names] of Object.entries(groups))
        expect(elements[tag]?.[group], `the ${group} of ${tag}`).to.include.members(names);
    }
  });

  it('finds its flags in the help', async () => {
    const flagsOf = async (...command) =>
      flagsIn((await runCli([...command, '--help'], { cli: binOf() }).ended).stdout);
    expect(await flagsOf()).to.include.members(released.flags);
    expect(await flagsOf('inspect')).to.include.members(released.inspectFlags);
  });
});
