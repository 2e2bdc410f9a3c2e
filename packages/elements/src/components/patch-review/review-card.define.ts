import '../../controls/overflow-cue.define.js';
import { defineElement } from '../../define-element.js';
import { ReviewCard } from './review-card.js';

defineElement('lt-review-card', ReviewCard);

declare global {
  interface HTMLElementTagNameMap {
    'lt-review-card': ReviewCard;
  }
}
