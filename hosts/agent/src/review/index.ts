export { withReview, type Proposer, type ReviewingEngine, type Verdict } from './review.js';
