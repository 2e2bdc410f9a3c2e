/** What a later version might send: a new member in each list that is allowed to grow. */
export const eventsOfANewerHost = {
  output: [
    {
      type: 'message.added',
      message: { id: 'm', role: 'narrator', parts: [{ type: 'hologram', id: '0', size: 3 }] },
    },
    {
      type: 'tool.start',
      callId: 'c',
      name: 'go',
      kind: 'teleport',
      icon: 'portal',
      state: 'done',
    },
    { type: 'source', url: 'https://example.com/', page: 4 },
    { type: 'notice', text: 'Noted.', level: 'debug' },
    { type: 'plan', entries: [{ text: 'Wait', status: 'blocked' }] },
    { type: 'message.end', finishReason: 'paused' },
    { type: 'patch.updated', patch: { id: 'p', number: 1, text: '', status: 'staged' } },
  ],
  asks: [
    { id: 'sign', kind: 'signature', title: 'Sign here', document: 'lease.pdf' },
    { id: 'allow', kind: 'approval', options: [{ id: 'hour', kind: 'allow-for-an-hour' }] },
  ],
};
