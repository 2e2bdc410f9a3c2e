import { elementsWithin, hasModifier, isDetailsKey } from '../../controls/keys.js';
import { scrollsItself } from './anchor.js';

export type KeyAction =
  | 'details'
  | 'pause'
  | 'jump'
  | 'start'
  | 'page-up'
  | 'page-down'
  | 'scroll-up'
  | 'previous'
  | 'next';

/** What a key pressed anywhere in `scope` means to its transcript. */
export function actionOf(event: KeyboardEvent, scope: Element): KeyAction | undefined {
  const { key, altKey, ctrlKey, metaKey, shiftKey } = event;
  const [target] = event.composedPath();
  const isField =
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches('textarea, input, select'));
  // In a field that has text, and in a box that scrolls, these keys have their own work to do.
  const isBusy = target instanceof HTMLElement && target.matches('[role=group], pre, select');
  const hasText = isField && (target as HTMLTextAreaElement).value !== '';

  if (isDetailsKey(event)) return 'details';
  if (altKey && !ctrlKey && !metaKey) {
    if (event.code === 'KeyP') return 'pause';
    if (key === 'ArrowUp' && !hasText) return 'previous';
    if (key === 'ArrowDown' && !hasText) return 'next';
  }
  if (!hasModifier(event) && !isBusy) {
    if (key === 'End' && !hasText) return 'jump';
    const isOtherBox = (box: Element): boolean => box.role !== 'log' && scrollsItself(box);
    if (/^Page(Up|Down)$/.test(key) && !elementsWithin(event, scope).some(isOtherBox))
      return key === 'PageUp' ? 'page-up' : 'page-down';
  }
  if (key === 'Home' && !shiftKey && !altKey && !isField && !isBusy) return 'start';
  const isUpward = ['ArrowUp', 'PageUp'].includes(key) || (key === ' ' && shiftKey);
  return isUpward && !isField ? 'scroll-up' : undefined;
}
