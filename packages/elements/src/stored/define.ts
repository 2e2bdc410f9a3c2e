import { defineElement } from '../define-element.js';
import { StoredFile } from './stored-file.js';
import { StoredResult } from './stored-result.js';

defineElement('lt-stored-file', StoredFile);
defineElement('lt-stored-result', StoredResult);

declare global {
  interface HTMLElementTagNameMap {
    'lt-stored-file': StoredFile;
    'lt-stored-result': StoredResult;
  }
}
