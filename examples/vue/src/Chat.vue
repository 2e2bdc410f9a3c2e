<script setup lang="ts">
import { createSession } from 'liveturn';
import 'liveturn/define';
import { httpRunner } from 'liveturn/sources';
import { onUnmounted, shallowRef } from 'vue';

const session = createSession({ runner: httpRunner('/api/chat') });
const state = shallowRef(session.state);
session.subscribe((next) => (state.value = next));
onUnmounted(() => session.close());
</script>

<template>
  <agent-chat :session="session" placeholder="Ask from Vue">
    <span slot="header-end">{{ state.conversation.messages.length }} messages</span>
  </agent-chat>
</template>
