/** Ctrl+O, also on a keyboard layout that has no Latin letters. */
export function isDetailsKey(event: KeyboardEvent): boolean {
  const isO = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === 'o' : event.code === 'KeyO';
  return isO && event.ctrlKey && !event.altKey && !event.metaKey && !event.shiftKey;
}

export const hasModifier = (event: KeyboardEvent | MouseEvent): boolean =>
  event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

/** Safari ends a composition before its last keydown, which only `keyCode` then gives away. */
export const isComposing = (event: KeyboardEvent): boolean =>
  event.isComposing || event.keyCode === 229;

/** There is no keyboard but the one on the screen, which covers half of it when a field has focus. */
export const isTouchOnly = (): boolean => matchMedia('(hover: none) and (pointer: coarse)').matches;

/** Where a field is never the composer: in a message, in a card, or in what the page has put around them. */
const besideComposer =
  'chat-message, tool-row, approval-card, form-card, patch-review, slot[name=panel], slot[name^=header]';
const field =
  'textarea, select, input:not([type=checkbox], [type=radio], [type=button], [type=submit]), :read-write';

/**
 * The one rule for Escape: it goes to the innermost thing that can use it. Call this as the key
 * bubbles, and only if you have a use for it. It is yours, and is marked as used, unless something
 * within `scope` has used it, or it belongs to an IME, a dialog, a popover or a field other than
 * the composer. A key that is held down counts once, so that it cannot undo one layer after another.
 */
export function claimEscape(event: KeyboardEvent, scope: Element | undefined): boolean {
  if (event.key !== 'Escape' || event.defaultPrevented || isComposing(event) || hasModifier(event))
    return false;
  const path = elementsWithin(event, scope);
  const isIn = (selector: string): boolean => path.some((element) => element.matches(selector));
  const isTaken =
    isIn('dialog, [popover]') ||
    (path[0]?.matches(field) && isIn(besideComposer)) ||
    scope?.querySelector(':popover-open:not([popover=manual])');
  if (isTaken) return false;
  event.preventDefault();
  return !event.repeat;
}

/** The elements that an event has passed on its way to `scope`, innermost first. */
export function elementsWithin(event: Event, scope: Element | undefined): Element[] {
  const path = event.composedPath();
  const end = Math.max(0, path.indexOf(scope as Element));
  return path.slice(0, end).filter((target) => target instanceof Element);
}
