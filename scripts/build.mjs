// npm run build [-- --release] fills dist/. A release adds the typings and the prebuilt bundle.
import { ensureBuilt, ensureReleaseBuilt } from './lib/build.mjs';

if (process.argv.includes('--release')) await ensureReleaseBuilt();
else ensureBuilt();
