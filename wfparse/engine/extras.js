// What scripts use of Claude Code's JavaScript that the interpreter lacks. The locale is always en-US, and the zone UTC.
(symbolDispose => {
  const define = (object, members) => {
    for (const name of Object.keys(members)) Object.defineProperty(object, name, { value: members[name], writable: true, configurable: true });
  };
  // Intl's constructors work with and without new.
  const factory = make => function (locale, options) { return make(options ?? {}); };

  function formatNumber(number, options = {}) {
    const money = options.style === 'currency', percent = options.style === 'percent';
    const value = Number(number) * (percent ? 100 : 1);
    if (!Number.isFinite(value)) return String(value).replace('Infinity', '∞');
    const least = options.minimumFractionDigits ?? Math.min(money ? 2 : 0, options.maximumFractionDigits ?? 2);
    const most = options.maximumFractionDigits ?? Math.max(least, money ? 2 : percent ? 0 : 3);
    const [whole, fraction = ''] = Math.abs(value).toFixed(most).split('.');
    const decimals = fraction.replace(/0+$/, '').padEnd(least, '0');
    const symbol = money ? { USD: '$', EUR: '€', GBP: '£' }[options.currency] ?? `${options.currency}\u00a0` : '';
    const grouped = options.useGrouping === false ? whole : whole.replace(/\B(?=(\d{3})+$)/g, ',');
    return `${value < 0 ? '-' : ''}${symbol}${grouped}${decimals && `.${decimals}`}${percent ? '%' : ''}`;
  }

  const two = number => String(number).padStart(2, '0');
  const day = date => `${date.getUTCMonth() + 1}/${date.getUTCDate()}/${date.getUTCFullYear()}`;
  const time = date => `${date.getUTCHours() % 12 || 12}:${two(date.getUTCMinutes())}:${two(date.getUTCSeconds())} ${date.getUTCHours() < 12 ? 'AM' : 'PM'}`;

  const collate = String.prototype.localeCompare;
  function compare(a, b, options) {
    const prepare = value => {
      const text = ['base', 'accent'].includes(options?.sensitivity) ? String(value).toLowerCase() : String(value);
      return options?.numeric ? text.replace(/\d+/g, digits => digits.padStart(24, '0')) : text;
    };
    return collate.call(prepare(a), prepare(b));
  }

  function formatList(items, options) {
    const list = [...items], word = options.type === 'disjunction' ? 'or' : 'and';
    return list.length < 3 ? list.join(` ${word} `) : `${list.slice(0, -1).join(', ')}, ${word} ${list.at(-1)}`;
  }

  define(globalThis, {
    Intl: {
      NumberFormat: factory(options => ({ format: number => formatNumber(number, options) })),
      DateTimeFormat: factory(() => ({ format: (date = 0) => day(new Date(date)), resolvedOptions: () => ({ locale: 'en-US', timeZone: 'UTC' }) })),
      Collator: factory(options => ({ compare: (a, b) => compare(a, b, options) })),
      ListFormat: factory(options => ({ format: items => formatList(items, options) })),
      PluralRules: factory(() => ({ select: number => number === 1 ? 'one' : 'other' })),
    },
  });
  define(Number.prototype, { toLocaleString(locale, options) { return formatNumber(this, options); } });
  define(String.prototype, { localeCompare(other, locale, options) { return options ? compare(this, other, options) : collate.call(this, other); } });
  define(Date.prototype, {
    toLocaleString() { return `${day(this)}, ${time(this)}`; },
    toLocaleDateString() { return day(this); },
    toLocaleTimeString() { return time(this); },
  });
  define(Array, {
    async fromAsync(items, map = item => item) {
      const list = [];
      for await (const item of items) list.push(await map(item, list.length));
      return list;
    },
  });
  define(Symbol, { dispose: symbolDispose });
})
