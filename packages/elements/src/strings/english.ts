import { diffStrings } from './diff.js';
import { markdownStrings } from './markdown.js';

export const english = { ...markdownStrings, ...diffStrings };
