export const keys = { apply: 'a', reject: 'r', 'allow-all': 'A' } as const;

export type Decision = keyof typeof keys;

/** The decision that a key stands for. A held key counts once, or it would run through the queue. */
export function decisionOf(event: KeyboardEvent): Decision | undefined {
  const { key, code, shiftKey, ctrlKey, metaKey, altKey, repeat } = event;
  if (ctrlKey || metaKey || altKey || repeat) return undefined;
  // A layout without Latin letters goes by the key's position.
  const letter = /^[^ -~]$/.test(key) ? code.replace('Key', '').toLowerCase() : key;
  // Caps Lock must not turn Apply into Allow all.
  const unlocked = event.getModifierState('CapsLock') ? letter.toLowerCase() : letter;
  const pressed = shiftKey ? unlocked.toUpperCase() : unlocked;
  return (Object.keys(keys) as Decision[]).find((decision) => keys[decision] === pressed);
}
