import '../stop-button/define.js';
import { defineElement } from '../../define-element.js';
import { FullReview } from './full-review.js';
import { ReviewDiff } from './review-diff.js';

defineElement('lt-review-diff', ReviewDiff);
defineElement('lt-full-review', FullReview);

declare global {
  interface HTMLElementTagNameMap {
    'lt-full-review': FullReview;
    'lt-review-diff': ReviewDiff;
  }
}
