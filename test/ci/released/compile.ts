import { readdirSync, readFileSync } from 'node:fs';
import { typeErrors } from '../../support/type-errors.js';
import { fixturePath } from './support.js';

/** Compiles the released programs against a checkout's build. */
export function typeErrorsIn(checkout) {
  const read = (name) => readFileSync(fixturePath(`programs/${name}`), 'utf8');
  const names = readdirSync(fixturePath('programs'));
  return typeErrors(new Map(names.map((name) => [name, read(name)])), checkout);
}
