import { defineElement } from '../../define-element.js';
import { UploadStatus } from './upload-status.js';

defineElement('lt-upload', UploadStatus);

declare global {
  interface HTMLElementTagNameMap {
    'lt-upload': UploadStatus;
  }
}
