import '../../controls/overflow-cue.define.js';
import { defineElement } from '../../define-element.js';
import { FormCard } from './form-card.js';

defineElement('form-card', FormCard);

declare global {
  interface HTMLElementTagNameMap {
    'form-card': FormCard;
  }
}
