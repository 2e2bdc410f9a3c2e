import type { ReactiveControllerHost } from 'lit';
import { english, type StringKey } from './english.js';
import { OwnStringsController } from './own-strings-controller.js';

export type { StringKey };

/** Gives an element any of the kit's text, in the reader's language. */
export class StringsController extends OwnStringsController<StringKey> {
  constructor(host: ReactiveControllerHost & HTMLElement) {
    super(host, english);
  }
}
