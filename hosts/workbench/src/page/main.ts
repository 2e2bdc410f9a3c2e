// The page that the daemon serves.
import { daemonBackend, mountWorkbench } from '../index.js';

void mountWorkbench({ connect: daemonBackend });
