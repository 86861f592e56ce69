import { testSoundness } from "../support/diff-soundness.js";

testSoundness({ seed: 1, numRuns: 150 });
