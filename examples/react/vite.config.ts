import { defineConfig } from 'vite';
import { chatRoute } from './chat-route.ts';

export default defineConfig({
  server: { host: '127.0.0.1', port: Number(process.env.PORT ?? 8000) },
  plugins: [
    {
      name: 'chat-route',
      configureServer({ middlewares }) {
        middlewares.use('/api/chat', (request, response, fail) => {
          chatRoute(request, response).catch(fail);
        });
      },
    },
  ],
});
