import { defineElement } from '../../define-element.js';
import { PromptQueue } from './prompt-queue.js';

defineElement('prompt-queue', PromptQueue);

declare global {
  interface HTMLElementTagNameMap {
    'prompt-queue': PromptQueue;
  }
}
