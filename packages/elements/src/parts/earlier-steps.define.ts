import { defineElement } from '../define-element.js';
import { EarlierSteps } from './earlier-steps.js';

defineElement('lt-earlier-steps', EarlierSteps);

declare global {
  interface HTMLElementTagNameMap {
    'lt-earlier-steps': EarlierSteps;
  }
}
