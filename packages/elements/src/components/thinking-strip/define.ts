import '../stream-message/define.js';
import { defineElement } from '../../define-element.js';
import { ThinkingStrip } from './thinking-strip.js';

defineElement('thinking-strip', ThinkingStrip);

declare global {
  interface HTMLElementTagNameMap {
    'thinking-strip': ThinkingStrip;
  }
}
