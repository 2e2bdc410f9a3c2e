import { defineElement } from '../../define-element.js';
import { MentionList } from './mention-list.js';

defineElement('lt-mentions', MentionList);

declare global {
  interface HTMLElementTagNameMap {
    'lt-mentions': MentionList;
  }
}
