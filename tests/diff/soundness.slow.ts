import { testSoundness } from "../support/diff-soundness.js";

testSoundness({ seed: 2, numRuns: 1500 });
