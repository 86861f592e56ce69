/** The normal quantile for 95% confidence. */
const Z = 1.959964;

/**
 * Wilson's score interval. Runs of one case are not independent, so `cases` is the sample size however many runs there
 * are. That errs on the wide side: a case's share of passes varies no more than a single pass or fail does.
 */
export function wilsonInterval(rate: number, cases: number): [low: number, high: number] {
  const pull = (Z * Z) / cases;
  const centre = (rate + pull / 2) / (1 + pull);
  const margin = (Z * Math.sqrt((rate * (1 - rate) + pull / 4) / cases)) / (1 + pull);
  return [rate === 0 ? 0 : centre - margin, rate === 1 ? 1 : centre + margin];
}

/**
 * The two-sided p-value of an exact paired permutation test, given one whole-number difference for each case. If both
 * sides are equally good, each difference is as likely to have the other sign. With one run this is McNemar's exact test.
 */
export function signFlipTest(differences: readonly number[]): number {
  // The chance of each total of the differences that come out positive.
  let chances = [1];
  for (const size of differences.filter(Boolean).map(Math.abs)) {
    const before = chances;
    chances = Array.from(
      { length: before.length + size },
      (_, at) => ((before[at] ?? 0) + (before[at - size] ?? 0)) / 2,
    );
  }
  const observed = Math.abs(differences.reduce((sum, difference) => sum + difference, 0));
  const whole = chances.length - 1;
  return Math.min(
    1,
    chances.reduce((sum, chance, at) => sum + (Math.abs(2 * at - whole) >= observed ? chance : 0), 0),
  );
}
