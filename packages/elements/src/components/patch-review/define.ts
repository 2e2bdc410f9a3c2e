import { defineElement } from '../../define-element.js';
import { PatchReview } from './patch-review.js';

defineElement('patch-review', PatchReview);

declare global {
  interface HTMLElementTagNameMap {
    'patch-review': PatchReview;
  }
}
