import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Chat } from './chat.tsx';
import { WithUseChat } from './with-use-chat.tsx';

createRoot(document.querySelector('#app') as Element).render(
  <StrictMode>{location.search === '?useChat' ? <WithUseChat /> : <Chat />}</StrictMode>,
);
