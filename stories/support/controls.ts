export const thinkingControl = {
  control: 'inline-radio',
  options: ['auto', 'open', 'collapsed', 'hidden'],
} as const;
