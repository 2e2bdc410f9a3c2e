import { defineConfig } from 'vite';
import { agent } from './agent.ts';

export default defineConfig({
  server: { host: '127.0.0.1', port: Number(process.env.PORT ?? 8000) },
  plugins: [
    {
      name: 'agent',
      configureServer({ middlewares }) {
        middlewares.use('/api/agent', (request, response, fail) => {
          agent(request, response).catch(fail);
        });
      },
    },
  ],
});
