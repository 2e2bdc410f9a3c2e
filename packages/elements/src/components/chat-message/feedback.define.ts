import { defineElement } from '../../define-element.js';
import { MessageFeedback } from './feedback.js';

defineElement('lt-feedback', MessageFeedback);

declare global {
  interface HTMLElementTagNameMap {
    'lt-feedback': MessageFeedback;
  }
}
