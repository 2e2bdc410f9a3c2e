import vue from '@vitejs/plugin-vue';

const isCustomElement = (tag) => tag === 'agent-chat';

export default { plugins: [vue({ template: { compilerOptions: { isCustomElement } } })] };
