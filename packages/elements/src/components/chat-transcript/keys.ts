import { hasModifier, isDetailsKey } from '../../controls/keys.js';

export type KeyAction = 'details' | 'pause' | 'jump' | 'start' | 'scroll-up' | 'previous' | 'next';

/** What a key pressed anywhere in the chat means to its transcript. */
export function actionOf(event: KeyboardEvent): KeyAction | undefined {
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
  if (!hasModifier(event) && !isBusy && (key === 'PageDown' || (key === 'End' && !hasText))) {
    return 'jump';
  }
  if (key === 'Home' && !shiftKey && !altKey && !isField && !isBusy) return 'start';
  const isUpward = ['ArrowUp', 'PageUp'].includes(key) || (key === ' ' && shiftKey);
  return isUpward && !isField ? 'scroll-up' : undefined;
}
