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
