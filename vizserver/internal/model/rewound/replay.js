// Runs the workflow, and gives it the reused answers one by one in their old order. Agents start as usual meanwhile,
// but their answers and errors are held back, so that the workflow makes the very calls that were planned.
async function cwvizReplay(main) {
  const real = { agent, workflow, log, console, setTimeout, clearTimeout };
  const index = cwvizIndex();
  let data = index.data ?? '';
  for (const scriptPath of index.parts ?? []) data += await real.workflow({ scriptPath });
  const run = JSON.parse(data);

  // Claude Code's own errors are plain objects.
  const failure = (name, message) => ({ name, message, stack: `${name}: ${message}`, toString: () => `${name}: ${message}` });
  const plainText = (value) => typeof value === 'function' ? '[function]' : Object(value) === value ? '[object]' : String(value);

  const steps = new Map(run.steps.map((step) => [`${step.repeat} ${step.prompt}`, step]));
  const repeats = new Map();
  let calls = 0, replaying = true, release;
  const released = new Promise((resolve) => { release = resolve; });

  function call(value, options) {
    const prompt = plainText(value), name = prompt.replace(/\p{Surrogate}/gu, '\ufffd');
    const repeat = repeats.get(name) ?? 0;
    repeats.set(name, repeat + 1);
    const isRefused = run.refused?.includes(calls);
    calls++;
    const step = steps.get(`${repeat} ${name}`);
    if (step) return new Promise((resolve, reject) => Object.assign(step, { resolve, reject }));
    // Without a label of its own, a short prompt would have the note in its label.
    const answer = index.suffix ? real.agent(prompt + index.suffix, { ...options, label: options?.label ?? prompt.slice(0, 60) }) : real.agent(value, options);
    return replaying && !isRefused ? answer.finally(() => released) : answer;
  }

  // No time passes among the reused steps, so a pause between two of them is not sat out again.
  const timers = new Map();
  let now = 0, lastTimer = 0;
  function startTimer(id, timer) {
    timer.real = real.setTimeout(() => { timers.delete(id); timer.callback(); }, timer.due - now);
  }
  function setTimer(callback, delay) {
    const timer = { callback, due: now + (delay >= 1 && delay < 2 ** 31 ? Number(delay) : 1) };
    timers.set(++lastTimer, timer);
    if (!replaying) startTimer(lastTimer, timer);
    return lastTimer;
  }
  function clearTimer(id) {
    if (timers.get(id)?.real !== undefined) real.clearTimeout(timers.get(id).real);
    timers.delete(id);
  }
  function fireTimer() {
    const [id, timer] = [...timers].reduce((first, other) => (other[1].due < first[1].due ? other : first));
    timers.delete(id);
    now = timer.due;
    try { timer.callback(); } catch { /* Claude Code drops it too. */ }
  }

  const turn = () => new Promise((resolve) => real.setTimeout(resolve, 0));
  const childRuns = new Map();
  async function runChild(child, args) {
    const copy = (value) => (value === undefined ? value : JSON.parse(JSON.stringify(value)));
    const count = (childRuns.get(child.name) ?? 0) + 1;
    childRuns.set(child.name, count);
    const phase = `▸ ${child.name}${count > 1 ? ` #${count}` : ''}`, prefix = `[${child.name}]`;
    const scope = {
      args: copy(args),
      agent: (prompt, options) => call(prompt, { ...options, phase }),
      workflow: () => Promise.reject(failure('Error', 'workflow() cannot be called from within a child workflow')),
      phase() {},
      log: (text) => real.log(`${prefix} ${plainText(text)}`),
      console: Object.fromEntries(['log', 'info', 'debug', 'warn', 'error'].map((level) => [level, (...values) => real.console[level](prefix, ...values)])),
    };
    await turn();
    real.log(`▸ running dynamic workflow ${child.name}`);
    try {
      const own = Object.defineProperties(Object.create(globalThis), Object.getOwnPropertyDescriptors(scope));
      const result = copy(await child.bind(scope, own)());
      real.log(`▸ ${child.name} done`);
      return result;
    } catch (error) {
      const thrown = failure(error?.name ?? 'Error', error?.message ?? String(error));
      real.log(`▸ ${child.name} failed: ${thrown}`);
      throw thrown;
    }
  }
  const children = cwvizChildren();
  function startChild(target, args) {
    const isPath = typeof target === 'object';
    const child = children.find((known) => known.isPath === isPath && known.reference === (isPath ? target?.scriptPath : target));
    return child ? runChild(child, args) : real.workflow(target, args);
  }

  async function replay() {
    const TURNS_BEFORE_A_TIMER = 10, MOST_TIMERS = 2000, MOST_TURNS = 500;
    for (const step of run.steps) {
      await turn();
      for (let idle = 0, fired = 0; !step.resolve || calls < step.after; idle++) {
        if (idle >= TURNS_BEFORE_A_TIMER && timers.size && fired++ < MOST_TIMERS) {
          fireTimer();
          idle = 0;
        } else if (idle > MOST_TURNS) {
          throw failure('Error', `The rewind was given up: the script did not reach ${JSON.stringify(step.label)} as it had in ${index.parent}.`);
        }
        await turn();
      }
      if (step.throw) step.reject(failure('Error', step.throw));
      else step.resolve(step.value ?? null);
    }
    await turn();
    replaying = false;
    for (const [id, timer] of timers) startTimer(id, timer);
    release();
  }

  Object.assign(globalThis, { agent: call, workflow: startChild, setTimeout: setTimer, clearTimeout: clearTimer, args: run.args });
  const result = main(run.args)();
  return await Promise.race([result, replay().then(() => result)]);
}
