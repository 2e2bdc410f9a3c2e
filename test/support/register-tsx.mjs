// Unlike `--import tsx`, this also takes effect in worker threads, such as the SQLite store's.
import { register } from 'tsx/esm/api';

register();
