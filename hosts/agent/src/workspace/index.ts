export { memoryWorkspace, type Workspace } from '../../../../packages/patch/src/index.js';
