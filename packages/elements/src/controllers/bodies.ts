// One chunk for both: a card is never drawn without a panel, and each further chunk would split
// the code that they share with the first paint into smaller files, which compress worse.
export { Panel } from '../components/diff-panel/panel.js';
export { Card } from '../components/patch-review/card.js';
