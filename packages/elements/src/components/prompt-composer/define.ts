import '../prompt-queue/define.js';
import '../stop-button/define.js';
import { defineElement } from '../../define-element.js';
import { PromptComposer } from './prompt-composer.js';

defineElement('prompt-composer', PromptComposer);

declare global {
  interface HTMLElementTagNameMap {
    'prompt-composer': PromptComposer;
  }
}
