// Seeded property checks of the page's own logic. They run in the page, and give the faults that they find.
(async () => {
  const { concurrency } = await import('/static/lib/times.js');
  const faults = [];

  let state = 1;
  const below = (n) => (state = (state * 48271) % 2147483647) % n;
  const pick = (items) => items[below(items.length)];

  for (let round = 0; round < 200; round++) {
    const steps = Array.from({ length: below(30) }, () => {
      const start = 1 + below(90);
      return { status: pick(['done', 'done', 'running']), started_at: start, ended_at: start + below(10) };
    });
    const runningAt = (at) => steps.filter((step) => step.started_at <= at && at < (step.status === 'done' ? step.ended_at : 100)).length;
    const want = Array.from({ length: 8 }, (_, slot) => Math.max(...Array.from({ length: 10 }, (__, i) => runningAt(20 + slot * 10 + i))));
    const got = concurrency(steps, { from: 20, to: 100 }, 8, 100);
    if (String(got) !== String(want)) faults.push(`concurrency ${round}: ${got}, want ${want}`);
  }
  return faults;
})();
