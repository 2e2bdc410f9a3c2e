/** Paths for `icon` that only the list of chats draws. */
export const listPaths = {
  chat: 'M2.25 4.75a2 2 0 012-2h7.5a2 2 0 012 2v4.5a2 2 0 01-2 2H7.5l-3 2.5v-2.5h-.25a2 2 0 01-2-2z',
  compose:
    'M7.25 2.75h-2.5a2 2 0 00-2 2v6.5a2 2 0 002 2h6.5a2 2 0 002-2v-2.5M6.5 9.5l.4-2.1 5-5a1.2 1.2 0 011.7 1.7l-5 5z',
  menu: 'M2.5 4.25h11M2.5 8h11M2.5 11.75h7',
} as const;
