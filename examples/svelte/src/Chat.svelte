<script>
  import { createSession } from 'liveturn';
  import 'liveturn/define';
  import { httpRunner } from 'liveturn/sources';
  import { onDestroy } from 'svelte';

  const session = createSession({ runner: httpRunner('/api/chat') });
  onDestroy(() => session.close());
</script>

<agent-chat {session} placeholder="Ask from Svelte">
  <span slot="header-end">{$session.conversation.messages.length} messages</span>
</agent-chat>
