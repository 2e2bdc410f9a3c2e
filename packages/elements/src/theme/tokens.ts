import { unsafeCSS, type CSSResult } from 'lit';

const lightDark = (light: string, dark: string): string => `light-dark(${light}, ${dark})`;
const accent = lightDark('#3757d5', '#8ea6ff');

/** Every theme token with its default. `textMuted` is set from CSS as `--lt-text-muted`. */
export const tokenDefaults = {
  background: lightDark('#ffffff', '#16171a'),
  raised: lightDark('#f3f4f6', '#232529'),
  border: lightDark('#e2e4e8', '#303238'),
  borderStrong: lightDark('#8b909a', '#6d727c'),
  text: lightDark('#1b1d22', '#e7e8eb'),
  textMuted: lightDark('#50555f', '#b0b4bc'),
  textFaint: lightDark('#656a75', '#9499a3'),
  accent,
  agentAccent: `var(--lt-accent, ${accent})`,
  onAccent: lightDark('#ffffff', '#11131a'),
  success: lightDark('#17743a', '#5fce85'),
  warning: lightDark('#8a5a00', '#e5b454'),
  danger: lightDark('#bd2a2a', '#ff8d85'),

  font: "system-ui, -apple-system, 'Segoe UI', sans-serif",
  fontMono: "ui-monospace, 'SF Mono', 'Cascadia Code', Menlo, Consolas, monospace",
  fontSize: '0.875rem',
  fontSizeSmall: '0.8125rem',
  fontSizeCode: '0.78125rem',
  lineHeight: '1.5',

  columnWidth: '45rem',
  blockGap: '24px',
  panelGap: '12px',
  paragraphGap: '10px',
  radius: '10px',
  radiusSmall: '6px',

  codeBackground: lightDark('#f7f8fa', '#1c1e22'),
  codeKeyword: lightDark('#9133b5', '#d3a0f5'),
  codeString: lightDark('#146c3a', '#8fd3a1'),
  codeNumber: lightDark('#9c4a00', '#f0b072'),
  codeComment: lightDark('#5f646f', '#9ea3ad'),
  codeFunction: lightDark('#2453c2', '#8fb4ff'),
  codeType: lightDark('#09686f', '#6fd0d6'),

  diffAdded: lightDark('#e9f7ed', '#16291e'),
  diffAddedWord: lightDark('#c4ebcf', '#1d422b'),
  diffRemoved: lightDark('#fdeeee', '#301c1e'),
  diffRemovedWord: lightDark('#fad4d4', '#522629'),
} as const;

export type TokenName = keyof typeof tokenDefaults;

export const customPropertyOf = (name: string): string =>
  `--lt-${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/**
 * Tokens for use in styles. Each carries its default as a fallback, so that no stylesheet has to
 * be installed and a value set on any ancestor wins.
 */
export const token = Object.fromEntries(
  Object.entries(tokenDefaults).map(([name, fallback]) => [
    name,
    unsafeCSS(`var(${customPropertyOf(name)}, ${fallback})`),
  ]),
) as Readonly<Record<TokenName, CSSResult>>;
