'use client';
import { createDirectory, httpArchive } from 'liveturn/history';
import { AgentChat, AgentDock } from 'liveturn/react';
import { httpRunner } from 'liveturn/sources';
import { useRouter } from 'next/navigation';

const directory = createDirectory({
  runner: httpRunner({ url: '/api/chat', backend: 'ai-sdk' }),
  archive: httpArchive('/api/chats'),
  info: { greeting: 'Hello! I can fill your cart.', suggestions: ['Add a teapot to my cart'] },
});

async function upload(file: File, { signal }: { signal: AbortSignal }) {
  const response = await fetch('/api/files', { method: 'POST', body: file, signal });
  if (!response.ok) throw new Error(await response.text());
  return { url: await response.text(), mediaType: file.type, name: file.name };
}

export function Assistant() {
  const router = useRouter();
  return (
    <AgentDock mode="sidebar">
      <AgentChat
        variant="assistant"
        directory={directory}
        upload={upload}
        accept="image/*"
        feedback
        participants={{ assistant: { name: 'Larder' } }}
        onFeedback={({ messageId, rating, comment }) =>
          navigator.sendBeacon('/api/feedback', JSON.stringify({ messageId, rating, comment }))
        }
        onLink={(event) => {
          if (new URL(event.href).origin !== location.origin) return;
          event.preventDefault();
          router.push(event.href);
        }}
      />
    </AgentDock>
  );
}
