// The state of one call of an async generator. generator.go shows how it is used.
(() => {
  // A return() unwinds the body as a throw of this value, which no catch may keep.
  const closing = {};
  const requests = [];
  let resume, isClosing = false, isDone = false;

  const pause = () => new Promise((resolve, reject) => {
    resume = ({ kind, value }) => {
      isClosing = kind === 'return';
      if (kind === 'next') resolve(value);
      else reject(isClosing ? closing : value);
    };
    serve();
  });

  function serve() {
    while (isDone && requests.length) {
      const { kind, value, resolve, reject } = requests.shift();
      if (kind === 'throw') reject(value);
      else resolve({ value: kind === 'return' ? value : undefined, done: true });
    }
    if (resume && requests.length) {
      const proceed = resume;
      resume = undefined;
      proceed(requests[0]);
    }
  }

  const request = kind => value => new Promise((resolve, reject) => {
    requests.push({ kind, value, resolve, reject });
    serve();
  });

  async function give(value) {
    value = await value;
    requests.shift().resolve({ value, done: false });
    return pause();
  }

  async function giveAll(items) {
    const iterator = (items[Symbol.asyncIterator] ?? items[Symbol.iterator]).call(items);
    for (let sent; ;) {
      const { value, done } = await iterator.next(sent);
      if (done) return value;
      try {
        sent = await give(value);
      } catch (error) {
        await iterator.return?.();
        throw error;
      }
    }
  }

  function iterate(body) {
    const finish = answer => result => {
      isDone = true;
      if (result !== closing) answer(requests.shift(), result);
      serve();
    };
    body.then(finish((first, value) => first.resolve({ value, done: true })), finish((first, error) => first.reject(error)));
    return { next: request('next'), return: request('return'), throw: request('throw'), [Symbol.asyncIterator]() { return this; } };
  }

  return { start: pause, give, giveAll, iterate, passOnClose() { if (isClosing) throw closing; } };
})()
