import '../diff-panel/define.js';
import { defineElement } from '../../define-element.js';
import { ApprovalCard } from './approval-card.js';

defineElement('approval-card', ApprovalCard);

declare global {
  interface HTMLElementTagNameMap {
    'approval-card': ApprovalCard;
  }
}
