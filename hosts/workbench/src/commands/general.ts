import { limits } from '#core';
import { download, exportFormats } from '../export.js';
import { themes, thinkingModes } from '../state/preferences.js';
import { oneOf, type WorkbenchCommand } from './command.js';

export const generalCommands: readonly WorkbenchCommand[] = [
  {
    name: 'new',
    description: 'Start a new session in this pane',
    run: (_, { pane, workbench }) => workbench.showNew(pane),
  },
  {
    name: 'split',
    description: 'Open another pane',
    run: (_, { workbench }) => workbench.split(),
  },
  {
    name: 'close',
    description: 'Close this pane; its session stays',
    run: (_, { pane, workbench }) => workbench.close(pane),
  },
  {
    name: 'rename',
    usage: 'TITLE',
    description: 'Rename this session',
    run(title, { pane, workbench }) {
      if (!/[^\s\p{DI}]/u.test(title)) throw new Error('Give a title: /rename TITLE');
      if (title.length > limits.titleLength)
        throw new Error(`A title can have at most ${limits.titleLength} characters.`);
      return workbench.rename(pane.session.id, title);
    },
  },
  {
    name: 'export',
    usage: exportFormats.join('|'),
    description: 'Download this session',
    run(format, { pane, workbench }) {
      const chosen = oneOf(format.replace(/^(md)?$/i, 'markdown'), exportFormats);
      return download(workbench.backend.sessions, pane.session.id, chosen);
    },
  },
  {
    name: 'verbose',
    usage: 'on|off',
    description: 'Open every row, and show raw commands',
    run(choice, { pane }) {
      pane.verbose = choice ? oneOf(choice, ['on', 'off']) === 'on' : !pane.verbose;
      pane.show({ title: `Verbose is ${pane.verbose ? 'on' : 'off'}.` });
    },
  },
  {
    name: 'thinking',
    usage: thinkingModes.join('|'),
    description: 'Choose when thinking is open',
    run: (mode, { workbench }) => workbench.prefer({ thinking: oneOf(mode, thinkingModes) }),
  },
  {
    name: 'theme',
    usage: themes.join('|'),
    description: 'Choose the theme',
    run: (theme, { workbench }) => workbench.prefer({ theme: oneOf(theme, themes) }),
  },
];
