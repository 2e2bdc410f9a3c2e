import { defineElement } from '../define-element.js';
import { OverflowCue } from './overflow-cue.js';

defineElement('lt-overflow-cue', OverflowCue);

declare global {
  interface HTMLElementTagNameMap {
    'lt-overflow-cue': OverflowCue;
  }
}
