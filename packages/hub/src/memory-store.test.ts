import { describe, it } from 'node:test';
import { storeContract } from '../../../test/support/store-contract.js';
import { memoryStore } from './index.js';

describe('the memory store', () => storeContract(it, async () => ({ store: memoryStore() })));
