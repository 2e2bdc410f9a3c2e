import * as v from 'valibot';
import { load, save } from './saved.js';

export const themes = ['system', 'light', 'dark'] as const;
export const thinkingModes = ['auto', 'open', 'collapsed', 'hidden'] as const;

const schema = v.object({
  theme: v.fallback(v.picklist(themes), 'system'),
  thinking: v.fallback(v.picklist(thinkingModes), 'auto'),
});

export type Preferences = v.InferOutput<typeof schema>;

export function loadPreferences(): Preferences {
  return v.parse(schema, { ...(load('localStorage', 'preferences') as object) });
}

export function savePreferences(preferences: Preferences): void {
  save('localStorage', 'preferences', preferences);
}
